"""A release's manifest is one JSON string of up to 64 MiB. It is cut into documents before any of it is decoded."""

import json
import re
from collections.abc import Iterator

_DOCUMENT_BREAK = re.compile(rb'\\n---(?=\\[nrt]|[ "])')


def split_documents(quoted: memoryview) -> Iterator[str]:
    start = 1
    for found in _DOCUMENT_BREAK.finditer(quoted):
        if not _is_escaped(quoted, found.start()):
            cut = found.start() + len(rb"\n")
            yield json.loads(b'"' + quoted[start:cut] + b'"')
            start = cut
    yield json.loads(b'"' + quoted[start:-1] + b'"')


def _is_escaped(text: memoryview, position: int) -> bool:
    first = position
    while text[first - 1] == ord("\\"):
        first -= 1
    return (position - first) % 2 == 1
