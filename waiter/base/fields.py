"""Reading JSON of any shape. Controllers write what they like, so nothing here raises."""

import json
import re
from datetime import datetime
from typing import Any

Json = dict[str, Any]
_SECRET_NAME = r"(?:password|passwd|passphrase|pwd|token|secret|(?:api|access|account|private|secret)[_-]?key)"
_CREDENTIALS = (
    # It may hold an @ or a / that nobody has escaped. A port before a path is no password.
    re.compile(r"(://[^\s/:]{0,200}:)(?!\d{1,5}/)\S{1,500}(?=@)"),
    re.compile(r"(://)(?!git@)[^\s/:@]{1,500}(?=@(?!sha256:)[^\s@]*+(?!@))"),  # a token in the place of the user
    re.compile(r"(\b\w{1,100}:)(?!//)\S{1,500}(?=@(?:tcp|unix)\()"),  # Go's form of a MySQL address
    re.compile(rf"""({_SECRET_NAME}\\?["']?(?:=|: ?)\\?(["']))(?:(?!\\?\2).)+""", re.IGNORECASE),
    re.compile(rf"""((?:{_SECRET_NAME}|[?&]sig|signature|credential|[?&]key)=)(?![=\\])[^\s&;"']+""", re.IGNORECASE),
    re.compile(r"((?:Password|Token):)[^\s\"'}]+"),  # a field of a struct, as Go prints it
    re.compile(r"(\b(?:Bearer|Basic) )(?=[A-Za-z]*+[\d._+/=-]\w)[\w.+/=-]{8,}"),
)
_MAY_HOLD_ONE = re.compile(r"""[@="']|(?:Password|Token):|Bearer |Basic """)


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def mapping(value: object, *keys: str) -> Json:
    found = dig(value, *keys)
    return found if isinstance(found, dict) else {}


def mappings(value: object, *keys: str) -> list[Json]:
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text(value: object, *keys: str) -> str:
    for key in keys:  # not through `dig`, since this is called some eighty times for each object
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def integer(value: object, *keys: str) -> int | None:
    """Read a whole number, also one written as a string."""
    found = dig(value, *keys)
    if isinstance(found, str) and len(found) < 20 and found.removeprefix("-").isdecimal():
        return int(found)
    if isinstance(found, float) and found.is_integer():
        return int(found)
    return found if type(found) is int else None


def timestamp(value: object, *keys: str) -> float | None:
    try:
        return datetime.fromisoformat(text(value, *keys)).timestamp()
    except (ValueError, OverflowError):
        return None


def masked(line: str) -> str:
    """Hide the passwords and tokens in the line: in URLs, headers and `name=value` pairs."""
    if _MAY_HOLD_ONE.search(line):
        for credential in _CREDENTIALS:
            line = credential.sub(r"\1***", line)
    return line


def clip(line: str, limit: int) -> str:
    """Shorten other people's text. Passwords go first, since half of a URL is no longer known for one."""
    line = masked(line[: limit + 1000])
    return line if len(line) <= limit else line[: limit - 3] + "..."


def show(value: object, limit: int = 200) -> str:
    """Quote a value in a sentence."""
    return clip(value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False), limit)


def listing(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
