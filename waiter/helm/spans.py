"""Where the parts of a JSON text are, so that a large one can be read a piece at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

Text = bytes | bytearray
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_VALUE_START = re.compile(rb"[\s,:]*+(" + _STRING + rb'|[\[\]{}]|[^\s,:"\[\]{}]++)')
_STRING_OR_BRACKET = re.compile(_STRING + rb"|[\[\]{}]")
_DOCUMENT_BREAK = re.compile(rb'\\n---(?=\\[nrt]|[ "])')
_OPENING, _CLOSING = b"[{", b"]}"


def elements(text: Text, span: slice | None) -> Iterator[slice]:
    """The values in a list, or the keys and values of an object in turn. Raises ValueError if it is cut short."""
    if span is None or text[span.start] not in _OPENING:
        return
    position = span.start + 1
    while (found := _VALUE_START.match(text, position)) and text[found.start(1)] not in _CLOSING:
        start = found.start(1)
        position = _end_of_brackets(text, start) if text[start] in _OPENING else found.end()
        yield slice(start, position)
    if not found:
        raise ValueError("cut short")


def members(text: Text, span: slice | None) -> dict[str, slice]:
    if span is None or not text.startswith(b"{", span.start):
        return {}
    parts = list(elements(text, span))
    return {str(value_at(text, key)): value for key, value in zip(parts[::2], parts[1::2], strict=True)}


def value_at(text: Text, span: slice | None) -> Any:
    return None if span is None else json.loads(text[span])


def yaml_documents(text: Text, span: slice) -> Iterator[str]:
    """The documents of a YAML stream that is one JSON string."""
    start = span.start + 1
    end = span.stop - 1
    for found in _DOCUMENT_BREAK.finditer(text, start, span.stop):
        if not _is_escaped(text, found.start()):
            cut = found.start() + len(rb"\n")
            yield json.loads(b'"' + text[start:cut] + b'"')
            start = cut
    yield json.loads(b'"' + text[start:end] + b'"')


def _end_of_brackets(text: Text, start: int) -> int:
    depth = 0
    for found in _STRING_OR_BRACKET.finditer(text, start):
        if text[found.start()] in _OPENING:
            depth += 1
        elif text[found.start()] in _CLOSING:
            depth -= 1
        if not depth:
            return found.end()
    raise ValueError("cut short")


def _is_escaped(text: Text, position: int) -> bool:
    first = position
    while text[first - 1] == ord("\\"):
        first -= 1
    return (position - first) % 2 == 1
