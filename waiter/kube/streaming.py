"""An answer read one object at a time, so that a large one is never held whole."""

from collections.abc import Callable, Iterator
from itertools import groupby
from types import SimpleNamespace
from typing import Any

import ijson

Read = Callable[[int], bytes]
NOT_JSON = ijson.JSONError


def read_members(read: Read, lists: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Each key of a JSON object with its value. A list under one of `lists` comes as None, and then item by item."""
    events = ijson.parse(SimpleNamespace(read=read), use_float=True)
    for key, its_events in groupby(events, key=lambda event: event[0].partition(".")[0]):
        if key in lists:
            yield key, None
        if key:
            yield from ((key, each) for each in ijson.items(its_events, f"{key}.item" if key in lists else key))


def read_inner_members(read: Read, path: str) -> Iterator[tuple[str, Any]]:
    """Those of the object at a dotted path."""
    yield from ijson.kvitems(SimpleNamespace(read=read), path, use_float=True)
