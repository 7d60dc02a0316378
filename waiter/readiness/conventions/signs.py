"""Signs of health and of trouble in one mapping of a status: its conditions, phases, flags and counters."""

import re
from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from waiter.base.fields import Json, integer, listing, show, text
from waiter.readiness.conventions.vocabulary import (
    Role,
    Tone,
    is_bad,
    is_done,
    is_one_off,
    is_success,
    is_whole,
    role,
    tells_of_an_error,
    tone,
    words,
)
from waiter.rules import status
from waiter.rules.verdict import Condition, Field

_PHASE_WORDS = ("phase", "state", "status", "health", "stage", "result")
CONDITION_KEYS = ("conditions", "condition")
COUNTED = ("ready", "available", "healthy")
_UPDATED = ("updated", "uptodate")
_RATIO = re.compile(r"(?<![\w./:-])([0-9]{1,9})\s*(?:/| of | out of )\s*([0-9]{1,9})(?![\w/:-]|\.\d)")
_TELLING = {
    *("condition", "error", "errors", "err", "failure", "problems", "failed", "message", "msg", "reason", "starting"),
    *("unavailable", "unready", "unhealthy", "replicas", *COUNTED, *_UPDATED),
}
_NOT_THERE = re.compile("not(installed|configured|supported|used)")
_NOT_IN_USE = re.compile("disabled|not(enabled|required|needed|applicable|requested)|skipped", re.IGNORECASE)


class Weight(IntEnum):
    """The lowest that is present decides."""

    TROUBLE = 0
    SUMMARY = 1  # the operator's own word that the whole object is ready
    DOUBT = 2  # trouble, unless there is such a word
    PHASE = 3  # a good phase
    UNCLEAR = 4  # a phase that nothing understands
    HEALTH = 5  # any other sign of health
    HINT = 6  # signs that add up to health, though more may still come


class Source(Enum):
    CONDITION = auto()
    FIELD = auto()  # a phase, a flag or an error
    COUNTER = auto()


class Sign(NamedTuple):
    weight: Weight
    read: Field | Condition
    reason: str
    condition: Json | None = None
    name: str = ""
    """The type of the condition, or the key of the field."""
    said: str = ""
    """The reason of the condition, or the text of the field."""
    source: Source = Source.FIELD
    nested: bool = False

    @property
    def healthy(self) -> bool:
        return self.weight in (Weight.SUMMARY, Weight.PHASE, Weight.HEALTH, Weight.HINT)


@lru_cache(maxsize=4096)
def names_a_phase(key: str) -> bool:
    return any(word in _PHASE_WORDS for word in words(key)[-1:])


def condition_signs(conditions: list[Json], path: str, kind: str) -> Iterator[Sign]:
    for condition in conditions:
        if (weight := _weigh_condition(condition, kind)) is not None:
            reason = status.describe_condition(condition)
            if path != "status.conditions":
                reason = f"in {path}, {reason}"
            name, said = text(condition, "type"), text(condition, "reason")
            yield Sign(weight, Condition.of(condition, path), reason, condition, name, said, Source.CONDITION)


def value_of(condition: Json, kind: str) -> str:
    """Some controllers write a word for the status, and an entry in a log of states may have only its time."""
    if "status" not in condition and status.time_of(condition) and not condition.keys() & {"state", "phase"}:
        return "true"
    value = status.condition_value(condition)
    return "true" if value != "true" and tone(text(condition, "status"), kind) is Tone.GOOD else value


def agreement(conditions: list[Json], path: str, kind: str) -> Iterator[Sign]:
    """No condition speaks for the whole, but all are as they should be, and enough of them tell of success."""
    done = []
    for condition in conditions:
        name, reason = text(condition, "type"), words(text(condition, "reason"))
        meaning = role(name, kind)
        if "warning" in words(name):
            continue
        if name == "Running" and reason != ("running",) and len(conditions) > 1 and value_of(condition, kind) == "true":
            done += [condition, condition]
        elif (value_of(condition, kind) == "true") == (meaning in (Role.NEGATIVE, Role.BUSY)):
            return
        elif meaning not in (Role.NEGATIVE, Role.BUSY) and name != "Synced":
            if is_done(words(name)) or (is_success(reason, kind) and meaning is Role.PART):
                done.append(condition)
            elif is_success(reason, kind):
                done += [condition, condition]  # it names no part, so its reason speaks for the whole
    if len(done) > 1 and not is_one_off(kind):
        said = f"every condition agrees: {listing([text(each, 'type') for each in conditions], 6)}"
        yield from (Sign(Weight.HINT, Condition.of(each, path), said, each, source=Source.CONDITION) for each in done)


def _weigh_condition(condition: Json, kind: str) -> Weight | None:
    name, value, reason = text(condition, "type"), value_of(condition, kind), words(text(condition, "reason"))
    meaning, severity = role(name, kind), text(condition, "severity")
    complains = reason[-1:] in (("failed",), ("error",)) and is_bad(reason) and "not" not in reason
    if severity == "Error" and value == "false" and meaning not in (Role.NEGATIVE, Role.BUSY):
        return Weight.TROUBLE
    if name == "Running" and value == "true":
        # Ansible operators leave Running true between runs, and tell the two apart by the reason.
        busy = is_one_off(kind) or "reconcil" in text(condition, "message").lower()
        return Weight.HEALTH if is_done(reason) else Weight.TROUBLE if busy else None
    if meaning is Role.NEGATIVE:
        return Weight.TROUBLE if value == "true" or "status" not in condition else None
    if meaning is Role.BUSY:
        # Deployments, and those that copy them, leave Progressing true once they have finished.
        stuck = name == "Progressing" and is_bad(reason)
        finished = is_done(reason) if name == "Progressing" else is_success(reason, kind)
        return Weight.TROUBLE if stuck or (value == "true" and not finished) else None
    if meaning is None:
        return Weight.DOUBT if complains or (value == "false" and is_bad(reason)) else None
    if value == "true":
        if complains:
            return Weight.TROUBLE
        # Crossplane's Synced says only that a request was made. Ready follows.
        return None if (name, reason) == ("Synced", ("reconcile", "success")) else _when_true(meaning, name, kind)
    if meaning is not Role.SUMMARY and _NOT_IN_USE.search("".join(reason)):
        return None
    is_optional = meaning is Role.PART and bool(_NOT_THERE.search("".join(reason)))
    return _when_not_true(meaning, name, excusable=value == "unknown" or severity == "Info" or is_optional)


def _when_true(meaning: Role | None, name: str, kind: str) -> Weight | None:
    if meaning is Role.WHOLE and is_one_off(kind) and tone(name, kind) is Tone.BUSY:
        return None
    return {Role.SUMMARY: Weight.SUMMARY, Role.WHOLE: Weight.HEALTH}.get(meaning) if meaning else None


def _when_not_true(meaning: Role, name: str, excusable: bool) -> Weight:
    idle = words(name)[-1] == "active"  # as in KEDA, where it follows the load
    return Weight.DOUBT if meaning is not Role.SUMMARY and (excusable or idle) else Weight.TROUBLE


def weigh_flag(name: str, value: bool, kind: str) -> Weight | None:
    meaning = role(name, kind)
    if meaning in (Role.NEGATIVE, Role.BUSY):
        return Weight.TROUBLE if value else None
    if meaning is None:
        return None
    return _when_true(meaning, name, kind) if value else _when_not_true(meaning, name, excusable=meaning is Role.PART)


@lru_cache(maxsize=4096)
def weigh_phase(value: str, kind: str, *, main: bool) -> Weight | None:
    """`main` is for a phase of the whole object. That of a part can show trouble, but proves nothing."""
    counted = weigh_ratio(value)
    if counted is Weight.TROUBLE or (counted and not words(_RATIO.sub("", value))):
        return counted if main or counted is Weight.TROUBLE else None
    if not counted and _RATIO.search(value) and tone(value, kind) is Tone.GOOD:  # Running (0/0)
        return Weight.DOUBT if main else None
    value = _RATIO.sub("", value)
    match tone(value, kind):
        case Tone.BAD | Tone.BUSY:
            return Weight.TROUBLE
        case Tone.OFF:
            return Weight.TROUBLE if main else None
        case Tone.GOOD:
            return Weight.PHASE if main else None
    if not main:
        return None
    return Weight.DOUBT if any(word.endswith("ing") for word in words(value)[:1]) else Weight.UNCLEAR


def weigh_ratio(value: str) -> Weight | None:
    ratios = [(int(have), int(want)) for have, want in _RATIO.findall(value[:200])]
    if any(have < want for have, want in ratios):
        return Weight.TROUBLE
    return Weight.HEALTH if any(want for _, want in ratios) else None


def as_flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else {"true": True, "false": False}.get(text(value).lower())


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
        weight = weigh_phase(value, kind, main=is_whole(named[:-1], kind))
    elif isinstance(value, str) and "/" in value and {"replicas", *COUNTED}.intersection(named):
        weight = weigh_ratio(value)
    elif isinstance(value, str) and tone(value, kind) and role(key, kind) in (Role.SUMMARY, Role.WHOLE):
        weight = weigh_phase(value, kind, main=True)  # compliant: NonCompliant
    elif value and _holds_an_error(named, value):
        weight = Weight.TROUBLE
    elif _may_tell_of_an_error(named, value):
        weight = Weight.DOUBT
    return Weight.DOUBT if named[0] == "last" and weight is Weight.TROUBLE else weight


def _may_tell_of_an_error(named: tuple[str, ...], value: object) -> bool:
    """A message may be left over, and failures may be attempts that were retried."""
    if named == ("failed",):
        return bool(integer(value))
    return named[-1] in ("message", "msg", "reason") and tells_of_an_error(text(value))


def _holds_an_error(named: tuple[str, ...], value: object) -> bool:
    if type(value) is int:
        return named[0] in ("unavailable", "unready", "unhealthy")
    if named[0] in ("failed", "unhealthy", "unready", "starting"):
        return isinstance(value, list)
    subject = named[:-1] if named[-1] in ("message", "msg", "reason") else named
    return (
        bool(subject)
        and subject[-1] in ("error", "errors", "err", "failure", "problems")
        and value not in ("none", "None")
    )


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


def counter_signs(holder: Json, path: str, replicas: int | None = None) -> Iterator[Sign]:
    """Compare counts such as readyReplicas with what is wanted. `replicas` is what the spec asks for."""
    if not any(map(counts_the_ready, holder)):
        return
    counts = {words(key): (key, number) for key in holder if (number := integer(holder, key)) is not None}
    for named, (key, have) in counts.items():
        noun = tuple(word for word in named if word not in (*COUNTED, *_UPDATED, "current", "number", "num", "count"))
        if not set(named) & {*COUNTED, *_UPDATED}:
            continue
        wanted = [counts[other] for other in counts if _is_total_of(other, noun)]
        if replicas is not None and noun == ("replicas",):
            wanted.append(("spec.replicas", replicas))
        if not wanted:
            continue
        source, want = max(wanted, key=lambda total: total[1])
        reason = f"{path}.{key} is {have} of {want} ({source})"
        if have < want:
            yield Sign(Weight.TROUBLE, Field(f"{path}.{key}"), reason, name=key, source=Source.COUNTER)
        elif set(named) & set(COUNTED):
            if want or replicas == 0:
                yield Sign(Weight.HEALTH, Field(f"{path}.{key}"), reason, name=key, source=Source.COUNTER)
        elif want and not any(set(other) & set(COUNTED) for other in counts):  # a count of zero is left out
            yield Sign(
                Weight.DOUBT, Field(f"{path}.{key}"), f"{reason}, but none is counted as ready", source=Source.COUNTER
            )


@lru_cache(maxsize=4096)
def counts_the_ready(key: str) -> bool:
    return bool(set(words(key)) & {*COUNTED, *_UPDATED})


def _is_total_of(named: tuple[str, ...], noun: tuple[str, ...]) -> bool:
    named = tuple(word for word in named if word not in ("number", "num", "count"))
    if noun:
        return named == noun or (named[:1] in (("desired",), ("expected",), ("total",)) and named[1:] == noun)
    totals = (("size",), ("total",), ("replicas",), ("instances",))
    return named in totals or named[:1] in (("desired",), ("expected",))
