"""Signs from a list of conditions."""

import re
from collections.abc import Iterator

from waiter.base.fields import Json, listing, text
from waiter.readiness.conventions.signs import (
    Sign,
    Source,
    Weight,
    when_not_true,
    when_true,
)
from waiter.readiness.conventions.vocabulary import (
    Role,
    Tone,
    is_bad,
    is_done,
    is_one_off,
    is_success,
    role,
    tone,
    words,
)
from waiter.rules import status
from waiter.rules.verdict import Condition

_NOT_THERE = re.compile("not(installed|configured|supported|used)")
_NOT_IN_USE = re.compile("disabled|not(enabled|required|needed|applicable|requested)|skipped", re.IGNORECASE)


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
        return None if (name, reason) == ("Synced", ("reconcile", "success")) else when_true(meaning, name, kind)
    if meaning is not Role.SUMMARY and _NOT_IN_USE.search("".join(reason)):
        return None
    is_optional = meaning is Role.PART and bool(_NOT_THERE.search("".join(reason)))
    return when_not_true(meaning, name, excusable=value == "unknown" or severity == "Info" or is_optional)
