"""Signs from a list of conditions."""

from collections.abc import Iterator

from waiter.base.fields import Json, listing, text
from waiter.readiness.conventions.signs import (
    Sign,
    Source,
    Weight,
    as_flag,
    when_not_true,
    when_true,
)
from waiter.readiness.conventions.vocabulary import (
    BAD_NEWS,
    Role,
    Tone,
    is_about_the_work,
    is_bad,
    is_done,
    is_not_set_up,
    is_one_off,
    is_plainly_bad,
    is_record,
    is_recorded,
    is_success,
    is_switched_off,
    is_under_way,
    role,
    tone,
    words,
)
from waiter.rules import status
from waiter.rules.verdict import Condition

_ENOUGH = 2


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
    said = condition.get("status")
    return "true" if as_flag(said) or tone(text(said), kind) is Tone.GOOD else status.condition_value(condition)


def agreement(conditions: list[Json], path: str, kind: str) -> Iterator[Sign]:
    """No condition speaks for the whole, but all are as they should be, and enough of them tell of success."""
    counted = [each for each in conditions if "warning" not in words(text(each, "type"))]
    if is_one_off(kind) or not all(_is_as_it_should_be(each, kind) for each in counted):
        return
    is_idle = any(_says_it_is_idle(each, kind) for each in counted)
    votes = [(each, _votes(each, kind, is_alone=len(conditions) == 1, is_idle=is_idle)) for each in counted]
    if sum(count for _, count in votes) >= _ENOUGH:
        said = f"every condition agrees: {listing([text(each, 'type') for each in conditions], 6)}"
        for condition in (each for each, count in votes if count):
            yield Sign(Weight.HINT, Condition.of(condition, path), said, condition, source=Source.CONDITION)


def _is_as_it_should_be(condition: Json, kind: str) -> bool:
    return (value_of(condition, kind) == "true") != (role(text(condition, "type"), kind) in BAD_NEWS)


def _says_it_is_idle(condition: Json, kind: str) -> bool:
    is_waiting = tone(text(condition, "reason"), kind) not in (None, Tone.GOOD)
    return role(text(condition, "type"), kind) is Role.BUSY and value_of(condition, kind) == "false" and not is_waiting


def _votes(condition: Json, kind: str, *, is_alone: bool, is_idle: bool) -> int:
    """How far a condition that is as it should be shows success. `is_idle`: another says that no work is in hand."""
    name, reason = text(condition, "type"), words(text(condition, "reason"))
    meaning, has_succeeded = role(name, kind), is_success(reason, kind)
    if name == "Synced":
        return 0
    if meaning in BAD_NEWS:  # as in Progressing=False, for the reason Completed
        return _ENOUGH * (has_succeeded and value_of(condition, kind) == "false" and is_about_the_work(words(name)))
    if name == "Running" and reason != ("running",) and not is_alone:
        return _ENOUGH
    if is_recorded(words(name), kind) or (is_idle and (name == "Configured" or tone(name, kind) is Tone.GOOD)):
        return _ENOUGH
    if is_done(words(name)) or (has_succeeded and meaning is Role.PART):
        return 1
    if has_succeeded:  # it names no part, so its reason speaks for the whole
        return _ENOUGH
    return int(is_record(kind) and is_done(reason))


def _weigh_condition(condition: Json, kind: str) -> Weight | None:
    name, value, reason = text(condition, "type"), value_of(condition, kind), words(text(condition, "reason"))
    meaning, severity = role(name, kind), text(condition, "severity")
    complains = reason[-1:] in (("failed",), ("error",)) and is_bad(reason) and "not" not in reason
    if severity == "Error" and value == "false" and meaning not in BAD_NEWS:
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
        return Weight.DOUBT if complains else _weigh_unknown_type(name, value, reason)
    if value == "true":
        if complains or (meaning is not Role.PART and is_plainly_bad(reason)):
            return Weight.TROUBLE
        # Crossplane's Synced says only that a request was made. Ready follows.
        return None if (name, reason) == ("Synced", ("reconcile", "success")) else when_true(meaning, name, kind)
    if meaning is not Role.SUMMARY and is_switched_off(reason):
        return None
    is_optional = meaning is Role.PART and is_not_set_up(reason)
    return when_not_true(meaning, name, excusable=value == "unknown" or severity == "Info" or is_optional)


def _weigh_unknown_type(name: str, value: str, reason: tuple[str, ...]) -> Weight | None:
    """It could be good news or bad, so its reason must tell. An activity may well be waiting for its next turn."""
    if value == "true":
        return None
    if (value == "false" and is_bad(reason)) or (is_under_way(reason) and not name.endswith("ing")):
        return Weight.DOUBT
    return Weight.UNCLEAR if name in ("Running", "Enforced") and not is_switched_off(reason) else None
