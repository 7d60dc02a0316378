"""Go's durations, as Helm and kubectl take them, and bare seconds."""

import math
import re

from waiter.base.errors import InputError
from waiter.base.fields import show

LONGEST = 365 * 24 * 3600
_UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_NUMBER = r"(?>[0-9]+\.?[0-9]*|\.[0-9]+)"
_PART = f"({_NUMBER})({'|'.join(_UNITS)})"


def parse_duration(value: object) -> float:
    """Return seconds."""
    written = str(value).strip()
    if re.fullmatch(_NUMBER, written):
        seconds = float(written)
    elif re.fullmatch(f"(?:{_PART})+", written):
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, written))
    else:
        raise InputError(f"{show(value, 40)} is not a duration; write it like 90s, 5m or 1h30m")
    if seconds > LONGEST:
        raise InputError(f"{show(value, 40)} is longer than the limit of a year")
    return seconds


def parse_settle(value: object) -> float:
    return math.inf if value == "never" else parse_duration(value)


def format_duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{round(max(seconds, 0), 1):g}s"
    minutes, rest = divmod(round(seconds), 60)
    parts = ((minutes // 60, "h"), (minutes % 60, "m"), (rest, "s"))
    return "".join(f"{number}{unit}" for number, unit in parts if number)
