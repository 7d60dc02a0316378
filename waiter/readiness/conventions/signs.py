"""Signs of health and of trouble in one mapping of a status: its conditions, phases, flags and counters."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from waiter.base.fields import Json, integer, show, text
from waiter.readiness.conventions.vocabulary import Role, Tone, is_bad, is_done, is_one_off, is_whole, role, tone, words
from waiter.rules import status
from waiter.rules.verdict import Condition, Field

_PHASE_WORDS = ("phase", "state", "status", "health", "stage", "result")
CONDITION_KEYS = ("conditions", "condition")
_COUNTED = ("ready", "available", "healthy")
_UPDATED = ("updated", "uptodate")
_NOT_IN_USE = re.compile("disabled|not(enabled|required|needed|applicable|requested)|skipped", re.IGNORECASE)


class Weight(IntEnum):
    """The lowest that is present decides."""

    TROUBLE = 0
    SUMMARY = 1  # the operator's own word that the whole object is ready
    DOUBT = 2  # trouble, unless there is such a word
    PHASE = 3  # a good phase
    UNCLEAR = 4  # a phase that nothing understands
    HEALTH = 5  # any other sign of health


class Sign(NamedTuple):
    weight: Weight
    read: Field | Condition
    reason: str
    condition: Json | None = None
    name: str = ""
    """The type of the condition, or the key of the field."""

    @property
    def healthy(self) -> bool:
        return self.weight in (Weight.SUMMARY, Weight.PHASE, Weight.HEALTH)


def names_a_phase(key: str) -> bool:
    return any(word in _PHASE_WORDS for word in words(key)[-1:])


def condition_signs(conditions: list[Json], path: str, kind: str) -> Iterator[Sign]:
    for condition in conditions:
        if (weight := _weigh_condition(condition, kind)) is not None:
            reason = status.describe_condition(condition)
            if path != "status.conditions":
                reason = f"in {path}, {reason}"
            yield Sign(weight, Condition.of(condition, path), reason, condition, text(condition, "type"))


def _weigh_condition(condition: Json, kind: str) -> Weight | None:
    name, value, reason = text(condition, "type"), status.condition_value(condition), words(text(condition, "reason"))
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
        return (
            Weight.TROUBLE if stuck or (value == "true" and not (name == "Progressing" and is_done(reason))) else None
        )
    if meaning is None:
        return Weight.DOUBT if complains or (value == "false" and is_bad(reason)) else None
    if value == "true":
        if complains:
            return Weight.TROUBLE
        # Crossplane's Synced says only that a request was made. Ready follows.
        return None if (name, reason) == ("Synced", ("reconcile", "success")) else _when_true(meaning, name, kind)
    if meaning is not Role.SUMMARY and _NOT_IN_USE.search("".join(reason)):
        return None
    return _when_not_true(meaning, name, excusable=value == "unknown" or severity == "Info")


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


def weigh_phase(value: str, kind: str, *, main: bool) -> Weight | None:
    """`main` is for a phase of the whole object. That of a part can show trouble, but proves nothing."""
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
    if not (ratio := re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", value)):
        return None
    have, want = int(ratio[1]), int(ratio[2])
    return Weight.TROUBLE if have < want else Weight.HEALTH if want else None


def as_flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else {"true": True, "false": False}.get(text(value).lower())


def field_signs(holder: Json, path: str, kind: str) -> Iterator[Sign]:
    for key, value in holder.items():
        if (weight := _weigh_field(key, value, kind)) is not None:
            yield Sign(
                weight, Field(f"{path}.{key}"), f"{path}.{key} is {show(text(value, 'message') or value)}", name=key
            )


def _weigh_field(key: str, value: object, kind: str) -> Weight | None:
    named = words(key)
    if not named or named[0] in ("desired", "target", "previous", "prev", "max", "min"):
        return None
    if (flag := as_flag(value)) is not None:
        return weigh_flag("ready" if named in (("status",), ("health",)) else key, flag, kind)
    weight = None
    if isinstance(value, str) and value and names_a_phase(key):
        weight = weigh_phase(value, kind, main=is_whole(named[:-1], kind))
    elif isinstance(value, str) and "/" in value and {"replicas", *_COUNTED}.intersection(named):
        weight = weigh_ratio(value)
    elif isinstance(value, str) and tone(value, kind) and role(key, kind) in (Role.SUMMARY, Role.WHOLE):
        weight = weigh_phase(value, kind, main=True)  # compliant: NonCompliant
    elif value and _holds_an_error(named, value):
        weight = Weight.TROUBLE
    elif named == ("failed",) and integer(value):  # perhaps attempts that were retried
        weight = Weight.DOUBT
    return Weight.DOUBT if named[0] == "last" and weight is Weight.TROUBLE else weight


def _holds_an_error(named: tuple[str, ...], value: object) -> bool:
    if type(value) is int:
        return named[0] in ("unavailable", "unready", "unhealthy")
    if named[0] in ("failed", "unhealthy", "unready", "starting"):
        return isinstance(value, list)
    subject = named[:-1] if named[-1] in ("message", "msg", "reason") else named
    return bool(subject) and subject[-1] in ("error", "errors", "err", "failure") and value not in ("none", "None")


def member_signs(states: Json, path: str, kind: str) -> Iterator[Sign]:
    """Trouble in a mapping from the names of members to their states."""
    for name, state in states.items():
        if tone(text(state), kind) in (Tone.BAD, Tone.BUSY):
            yield Sign(Weight.DOUBT, Field(f"{path}.{name}"), f"{path}.{name} is {show(state)}")


def counter_signs(holder: Json, path: str, replicas: int | None = None) -> Iterator[Sign]:
    """Compare counts such as readyReplicas with what is wanted. `replicas` is what the spec asks for."""
    counts = {words(key): (key, number) for key in holder if (number := integer(holder, key)) is not None}
    for named, (key, have) in counts.items():
        noun = tuple(word for word in named if word not in (*_COUNTED, *_UPDATED, "current", "number"))
        if not set(named) & {*_COUNTED, *_UPDATED}:
            continue
        wanted = [counts[other] for other in counts if _is_total_of(other, noun)]
        if replicas is not None and noun == ("replicas",):
            wanted.append(("spec.replicas", replicas))
        if not wanted:
            continue
        source, want = max(wanted, key=lambda total: total[1])
        reason = f"{path}.{key} is {have} of {want} ({source})"
        if have < want:
            yield Sign(Weight.TROUBLE, Field(f"{path}.{key}"), reason, name=key)
        elif set(named) & set(_COUNTED):
            if want or replicas == 0:
                yield Sign(Weight.HEALTH, Field(f"{path}.{key}"), reason, name=key)
        elif want and not any(set(other) & set(_COUNTED) for other in counts):  # a count of zero is left out
            yield Sign(Weight.DOUBT, Field(f"{path}.{key}"), f"{reason}, but none is counted as ready")


def _is_total_of(named: tuple[str, ...], noun: tuple[str, ...]) -> bool:
    named = tuple(word for word in named if word != "number")
    if noun:
        return named == noun or (named[:1] in (("desired",), ("expected",), ("total",)) and named[1:] == noun)
    totals = (("size",), ("total",), ("replicas",), ("instances",))
    return named in totals or named[:1] in (("desired",), ("expected",))
