"""From the signs in a status to a verdict. Any sign of trouble outweighs a sign of health."""

from dataclasses import replace
from typing import NamedTuple

from waiter.base.fields import Json, clip, mapping, text
from waiter.readiness.conventions.columns import column_signs
from waiter.readiness.conventions.gathering import gather
from waiter.readiness.conventions.signs import Sign, Weight
from waiter.readiness.conventions.vocabulary import words
from waiter.resources.types import Columns
from waiter.rules import status
from waiter.rules.verdict import Condition, Rule, State, Verdict


def stalled(obj: Json) -> Verdict | None:
    """The one conventional sign that waiting cannot help."""
    condition = status.find_condition(obj, "Stalled")
    if not condition or status.condition_value(condition) != "true":
        return None
    reason = status.describe_condition(condition)
    return Verdict(State.FAILED, reason, Rule.CONVENTIONS, (Condition.of(condition),), "not Stalled")


def trouble(obj: Json) -> Verdict | None:
    """Only the bad news, for kinds that need no good news."""
    found = [
        sign
        for sign in gather(obj)
        if sign.weight is Weight.TROUBLE or (sign.weight is Weight.DOUBT and not sign.nested and not sign.condition)
    ]
    return _verdict(obj, found, Rule.CONVENTIONS) if found else None


class Weighed(NamedTuple):
    verdict: Verdict
    sign: Sign
    """The one that decided."""


def weigh(obj: Json, columns: Columns) -> Weighed | None:
    """None if nothing in the status is understood."""
    found, rule = gather(obj), Rule.CONVENTIONS
    best = min((sign.weight for sign in found), default=None)
    understood = best not in (None, Weight.UNCLEAR)
    if best not in (Weight.TROUBLE, Weight.DOUBT):
        says_ready = any(
            sign.healthy and words(sign.name)[-1:] == ("ready",) and sign.weight is not Weight.HINT for sign in found
        )
        # A column may point at a field that the conventions cannot read. Where they can, it only adds trouble.
        printed = [
            sign
            for sign in column_signs(obj, columns, only_trouble=understood and best is not Weight.HINT)
            if sign.weight is not Weight.DOUBT or not says_ready
        ]
        if printed:
            found, rule, understood = printed, Rule.COLUMNS, True
    return Weighed(_verdict(obj, found, rule), _weightiest(found)) if understood else None


def _weightiest(found: list[Sign]) -> Sign:
    """Among equals, a Ready condition."""
    return min(found, key=lambda sign: (sign.weight, text(sign.condition, "type") != "Ready"))


def _verdict(obj: Json, found: list[Sign], rule: Rule) -> Verdict:
    first = _weightiest(found)
    reason = first.reason
    if not text(first.condition, "message") and first.weight is not Weight.HINT:
        spoken = [sign for sign in found if not sign.healthy and text(sign.condition, "message")]
        if spoken and not first.healthy:
            reason += f"; {spoken[0].reason}"
        elif not (first.healthy and first.condition):
            reason = status.with_message(reason, status.controller_message(obj.get("status")))
    if not first.healthy:
        expected = f"no sign of trouble in {first.read}"
        if name := text(first.condition, "type"):
            is_true = status.condition_value(first.condition) == "true" or "status" not in mapping(first.condition)
            expected = f"not {name}" if is_true else f"{name}=True"
        return Verdict(
            State.PENDING,
            reason,
            rule,
            (replace(first.read, observed=None) if isinstance(first.read, Condition) else first.read,),
            clip(expected, 300),
        )
    evidence = [first.read]
    if first.read != Condition("Ready"):
        healthy = [sign for sign in found if sign.healthy and sign.condition]
        weight = min((sign.weight for sign in healthy), default=None)
        evidence += [sign.read for sign in healthy if sign.weight is weight]
    synced = filter(None, (status.find_condition(obj, name) for name in ("Synced", "Reconciled")))
    return Verdict(State.READY, reason, rule, (*evidence, *map(Condition.of, synced)))
