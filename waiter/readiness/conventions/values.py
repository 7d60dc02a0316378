"""Signs from the plain values of a status: phases, flags, errors and messages."""

import re
from collections.abc import Iterator
from functools import lru_cache

from waiter.base.fields import Json, integer, listing, show, text
from waiter.readiness.conventions.signs import (
    COUNTED,
    UPDATED,
    Sign,
    Weight,
    as_flag,
    names_a_phase,
    weigh_flag,
)
from waiter.readiness.conventions.vocabulary import (
    Role,
    Tone,
    is_about_the_work,
    is_not_set_up,
    is_one_off,
    is_recorded,
    is_success,
    is_switched_off,
    is_whole,
    role,
    tells_of_an_error,
    tone,
    words,
)
from waiter.rules.verdict import Field

_RATIO = re.compile(r"(?<![\w./:-])([0-9]{1,9})\s*(?:/| of | out of )\s*([0-9]{1,9})(?![\w/:-]|\.\d)")
_TELLING = {
    *("condition", "error", "errors", "err", "failure", "problems", "failed", "message", "msg", "reason", "starting"),
    "exception",
    *("unavailable", "unready", "unhealthy", "replicas", *COUNTED, *UPDATED),
}


_ERRORS = ("error", "errors", "err", "exception", "failure", "problems")
_ABOUT_AN_ERROR = ("message", "msg", "reason", "code", "description", "details", "text")
_NO_ERROR = ("none", "nil", "<nil>", "null", "n/a", "-", "0", "no error", "no errors", "ok")
_SHORT_OF_READY = ("unavailable", "unready", "unhealthy", "notready")


@lru_cache(maxsize=4096)
def weigh_phase(value: str, kind: str, *, main: bool) -> Weight | None:
    """`main` is for a phase of the whole object. That of a part can show trouble, but proves nothing."""
    counted = weigh_ratio(value)
    if counted is Weight.TROUBLE or (counted and not words(_RATIO.sub("", value))):
        return counted if main or counted is Weight.TROUBLE else None
    if not counted and _RATIO.search(value) and tone(value, kind) is Tone.GOOD:  # Running (0/0)
        return Weight.DOUBT if main else None
    value = _RATIO.sub("", value)
    if not main and is_switched_off(words(value)):
        return None
    if not main and is_not_set_up(words(value)):
        return Weight.DOUBT
    match tone(value, kind):
        case Tone.BAD | Tone.BUSY:
            return Weight.TROUBLE
        case Tone.OFF:
            return Weight.TROUBLE if main else None
        case Tone.GOOD:
            return Weight.PHASE if main else None
    if not main:
        return None
    if is_recorded(words(value), kind):
        return Weight.HINT
    return Weight.DOUBT if any(word.endswith("ing") for word in words(value)[:1]) else Weight.UNCLEAR


def weigh_ratio(value: str) -> Weight | None:
    ratios = [(int(have), int(want)) for have, want in _RATIO.findall(value[:200])]
    if any(have < want for have, want in ratios):
        return Weight.TROUBLE
    return Weight.HEALTH if any(want for _, want in ratios) else None


@lru_cache(maxsize=4096)
def may_speak(key: str, kind: str) -> bool:
    """Whether a plain value under this key can be a sign. Most keys of a large status cannot."""
    return bool(names_a_phase(key) or role(key, kind) or _TELLING.intersection(words(key)))


def field_signs(holder: Json, path: str, kind: str) -> Iterator[Sign]:
    for key, value in holder.items():
        if not may_speak(key, kind):
            continue
        if names_a_phase(key) and isinstance(value, dict) and not any(map(names_a_phase, value)):
            value = text(value, "name") or text(value, "value") or value
        if (weight := _weigh_field(key, value, kind)) is not None:
            yield Sign(
                weight,
                Field(f"{path}.{key}"),
                f"{path}.{key} is {show(text(value, 'message') or value)}",
                name=key,
                said=text(value),
            )


def _weigh_field(key: str, value: object, kind: str) -> Weight | None:
    named = words(key)
    if not named or named[0] in ("desired", "target", "previous", "prev", "max", "min"):
        return None
    if (flag := as_flag(value)) is not None:
        return weigh_flag("ready" if named in (("status",), ("health",)) else key, flag, kind)
    weight = None
    if isinstance(value, str) and value and (names_a_phase(key) or key == "condition"):
        weight = _weigh_named_phase(named, value, kind)
    elif isinstance(value, str) and "/" in value and {"replicas", *COUNTED}.intersection(named):
        weight = weigh_ratio(value)
    elif isinstance(value, str) and tone(value, kind) and role(key, kind) in (Role.SUMMARY, Role.WHOLE):
        weight = weigh_phase(value, kind, main=True)  # compliant: NonCompliant
    elif value and _holds_an_error(named, value):
        weight = Weight.TROUBLE
    elif _may_tell_of_an_error(named, value):
        weight = Weight.DOUBT
    return Weight.DOUBT if named[0] == "last" and weight is Weight.TROUBLE else weight


def _weigh_named_phase(named: tuple[str, ...], value: str, kind: str) -> Weight | None:
    subject = named[1:-1] if named[0] == "last" else ()
    if subject and is_about_the_work(subject) and is_success(words(value), kind):
        return Weight.HINT  # lastSyncStatus: Success
    return weigh_phase(value, kind, main=is_whole(named[:-1], kind))


def _may_tell_of_an_error(named: tuple[str, ...], value: object) -> bool:
    """A message may be left over, and failures may be attempts that were retried."""
    if named == ("failed",):
        return bool(integer(value))
    return named[-1] in ("message", "msg", "reason") and tells_of_an_error(text(value))


def _holds_an_error(named: tuple[str, ...], value: object) -> bool:
    counted = "".join(word for word in named if word not in ("number", "num"))
    if type(value) is int:
        return counted.startswith(_SHORT_OF_READY) or named == ("error", "code")
    if counted.startswith((*_SHORT_OF_READY, "failed", "starting")):
        return isinstance(value, list)
    subject = named[:-1] if named[-1] in _ABOUT_AN_ERROR else named
    if not subject or subject[-1] not in _ERRORS:
        return False
    return any(value.values()) if isinstance(value, dict) else text(value).strip().lower() not in _NO_ERROR


def member_signs(states: Json, path: str, kind: str) -> Iterator[Sign]:
    """Trouble in a mapping from the names of members to their states."""
    for name, state in states.items():
        if tone(text(state), kind) in (Tone.BAD, Tone.BUSY):
            yield Sign(Weight.DOUBT, Field(f"{path}.{name}"), f"{path}.{name} is {show(state)}")


def agreeing_members(states: Json, path: str, kind: str) -> Iterator[Sign]:
    """Several members, each with a state that says outright that it is well."""
    if len(states) > 1 and all(says_it_outright(text(state), kind) for state in states.values()):
        said = f"every part of {path} is well: {listing([f'{name} is {state}' for name, state in states.items()], 6)}"
        yield Sign(Weight.HINT, Field(path), said, nested=True)


def says_it_outright(phase: str, kind: str) -> bool:
    return (words(phase) == ("running",) and not is_one_off(kind)) or is_success(words(phase), kind)
