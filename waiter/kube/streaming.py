"""An answer read one object at a time, so that a large one is never held whole."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

Keys = tuple[str, ...]
_FILLER = re.compile(r"[\s,:]*")
_CHUNK = 2**16


def members(read: Callable[[int], bytes], lists: Keys, within: Keys = ()) -> Iterator[tuple[str, Any]]:
    """Each key of a JSON object with its value. A list under one of `lists` comes as None, and then item by item.

    `within` leads to an inner object, whose members come instead.
    Raises ValueError for anything else, and for an object that is cut short.
    """
    yield from _members(_Source(read), lists, within)
    while read(_CHUNK):  # only a connection that has been read to its end can be used again
        pass


def _members(source: "_Source", lists: Keys, within: Keys) -> Iterator[tuple[str, Any]]:
    if not source.skip("{"):
        raise ValueError("not an object")
    while not source.skip("}"):
        key = source.value()
        if within and key == within[0]:
            yield from _members(source, lists, within[1:])
        elif within:
            source.value()
        elif key in lists and source.skip("["):
            yield key, None
            while not source.skip("]"):
                yield key, source.value()
        else:
            yield key, source.value()


class _Source:
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._text = ""
        self._position = 0
        self._utf8 = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._decoder = json.JSONDecoder()
        self._longest = 0

    def skip(self, sign: str) -> bool:
        """Step over this sign, if it comes next."""
        self._to_next()
        if self._text[self._position] != sign:
            return False
        self._position += 1
        return True

    def value(self) -> Any:
        self._to_next()
        if len(self._text) - self._position < self._longest:  # neighbours are alike, and a try at half of one is wasted
            self._take(self._longest)
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._position)
            except ValueError:
                end = len(self._text)
            if end < len(self._text):  # a number at the very end may go on
                self._longest = max(self._longest, end - self._position)
                self._position = end
                return value
            self._read_more()

    def _to_next(self) -> None:
        while (filler := _FILLER.match(self._text, self._position)) and filler.end() == len(self._text):
            self._read_more()
        self._position = filler.end() if filler else self._position

    def _read_more(self) -> None:
        """As much again as is unread, so that a large value is tried only a few times."""
        if not self._take(len(self._text) - self._position):
            raise ValueError("cut short")

    def _take(self, size: int) -> bool:
        if more := self._read(max(_CHUNK, size)):
            self._text = self._text[self._position :] + self._utf8.decode(more)
            self._position = 0
        return bool(more)
