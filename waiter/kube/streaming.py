"""An answer read one object at a time, so that a large one is never held whole."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import ijson

Read = Callable[[int], bytes]
NOT_JSON = ijson.JSONError


def read_members(read: Read, lists: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Each key of a JSON object with its value. A list under one of `lists` comes as None, and then item by item."""
    events = ijson.parse(SimpleNamespace(read=read), use_float=True)
    keys = (value for path, event, value in events if (path, event) == ("", "map_key"))
    for key in keys:
        if key not in lists:
            yield key, next(ijson.items(events, key))
            continue
        yield key, None
        if next(events) == (key, "start_array", None):
            # A page has some 200,000 events, so its end is found without a call into Python for each.
            within_the_list = iter(events.__next__, (key, "end_array", None))
            yield from ((key, each) for each in ijson.items(within_the_list, f"{key}.item"))


def read_inner_members(read: Read, path: str) -> Iterator[tuple[str, Any]]:
    """Those of the object at a dotted path."""
    yield from ijson.kvitems(SimpleNamespace(read=read), path, use_float=True)
