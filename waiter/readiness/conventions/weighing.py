"""From the signs in a status to a verdict. Any sign of trouble outweighs a sign of health."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from waiter.base.fields import Json, clip, integer, mapping, show, text
from waiter.readiness.conventions import signs
from waiter.readiness.conventions.columns import column_signs
from waiter.readiness.conventions.signs import Sign, Weight
from waiter.readiness.conventions.vocabulary import is_whole, words
from waiter.resources.types import Columns
from waiter.rules import status
from waiter.rules.verdict import Condition, Field, Gap, Rule, State, Verdict

_DEEPEST = 3
# Parts of a status that describe the past, the spec, or another system.
_NOT_ABOUT_NOW = {
    *("history", "previous", "events", "transitions", "deprecated", "spec", "template", "desired", "config"),
    *("outputs", "provider", "inventory", "labels", "annotations", "metadata", "autogen"),
}


def stalled(obj: Json) -> Verdict | None:
    """The one conventional sign that waiting cannot help."""
    condition = status.find_condition(obj, "Stalled")
    if not condition or status.condition_value(condition) != "true":
        return None
    reason = status.describe_condition(condition)
    return Verdict(State.FAILED, reason, Rule.CONVENTIONS, (Condition.of(condition),), "not Stalled")


def trouble(obj: Json) -> Verdict | None:
    """Only the bad news, for kinds that need no good news."""
    found = [sign for sign in _signs(obj) if sign.weight is Weight.TROUBLE]
    return _verdict(obj, found, Rule.CONVENTIONS) if found else None


def judge(obj: Json, columns: Columns) -> Verdict:
    own = _signs(obj)
    best = min((sign.weight for sign in own), default=None)
    understood = best not in (None, Weight.UNCLEAR)
    if best not in (Weight.TROUBLE, Weight.DOUBT):
        says_ready = any(sign.healthy and words(sign.name)[-1:] == ("ready",) for sign in own)
        # A column may point at a field that the conventions cannot read. Where they can, it only adds trouble.
        printed = [
            sign
            for sign in column_signs(obj, columns, only_trouble=understood)
            if sign.weight is not Weight.DOUBT or not says_ready
        ]
        if printed:
            return _verdict(obj, printed, Rule.COLUMNS)
    return _verdict(obj, own, Rule.CONVENTIONS) if understood else _not_understood(obj)


def _verdict(obj: Json, found: list[Sign], rule: Rule) -> Verdict:
    """Let the weightiest sign decide, and among equals a Ready condition."""
    first = min(found, key=lambda sign: (sign.weight, text(sign.condition, "type") != "Ready"))
    reason = first.reason
    if not text(first.condition, "message"):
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


def _signs(obj: Json) -> list[Sign]:
    top, kind = mapping(obj, "status"), text(obj, "kind")
    own = list(_own_signs(top, "status", kind, integer(obj, "spec", "replicas")))
    # An object that has conditions or a phase of its own is not proven by those of its parts.
    speaks = bool(status.conditions(top)) or any(sign.weight in (Weight.PHASE, Weight.UNCLEAR) for sign in own)
    return own + [sign for sign in _part_signs(top, "status", kind, 1) if not (speaks and sign.healthy)]


def _own_signs(holder: Json, path: str, kind: str, replicas: int | None = None) -> Iterator[Sign]:
    for key in signs.CONDITION_KEYS:
        yield from signs.condition_signs(status.conditions(holder, key), f"{path}.{key}", kind)
    yield from signs.field_signs(holder, path, kind)
    yield from signs.counter_signs(holder, path, replicas)


def _part_signs(holder: Json, path: str, kind: str, depth: int) -> Iterator[Sign]:
    """Signs from what is nested in `holder`. Health counts from a set of like parts, or one named for the whole."""
    for key, value in holder.items():
        named = words(key)
        if not isinstance(value, dict | list) or key in signs.CONDITION_KEYS or _NOT_ABOUT_NOW.intersection(named):
            continue
        if isinstance(value, dict) and signs.names_a_phase(key) and not any(map(signs.names_a_phase, value)):
            yield from signs.member_signs(value, f"{path}.{key}", kind)
        parts = _parts(value, f"{path}.{key}")
        is_set = isinstance(value, list) or parts[0][1] is not value
        found = [list(_signs_of_part(part, place, kind, depth)) for place, part in parts]
        proves = (is_set or is_whole(named, kind)) and depth == 1 and named[:1] != ("last",)
        healthy = [any(sign.healthy for sign in each) for each in found]
        for sign in (sign for each in found for sign in each):
            if sign.healthy:
                if proves and all(healthy):
                    yield sign._replace(weight=Weight.HEALTH)
            elif sign.weight is Weight.TROUBLE and (depth > 1 or named[:1] == ("last",)):
                yield sign._replace(weight=Weight.DOUBT)
            else:
                yield sign


def _parts(value: Json | list[Any], path: str) -> list[tuple[str, Json]]:
    """The members of a list or of a mapping of mappings; any other mapping is one part."""
    if isinstance(value, list):
        return [(f"{path}[{index}]", part) for index, part in enumerate(value) if isinstance(part, dict)]
    if value and all(isinstance(part, dict) for part in value.values()):
        return [(f"{path}.{key}", part) for key, part in value.items()]
    return [(path, value)]


def _signs_of_part(part: Json, path: str, kind: str, depth: int) -> Iterator[Sign]:
    if "type" in part and signs.as_flag(part.get("status")) is not None:  # a condition, kept under another name
        yield from signs.condition_signs([part], path, kind)
        return
    for sign in _own_signs(part, path, kind):
        # A part may be switched off, or be something else than we think, while the object is well.
        key = "" if sign.condition else sign.name
        off = sign.weight is Weight.TROUBLE and signs.weigh_phase(text(part, key), kind, main=False) is None
        if off and text(part, key) and signs.names_a_phase(key):
            sign = sign._replace(weight=Weight.DOUBT)
        if sign.weight is not Weight.UNCLEAR:
            said = "" if sign.condition else status.controller_message(part)
            yield sign._replace(reason=status.with_message(sign.reason, said))
    if depth < _DEEPEST:
        yield from _part_signs(part, path, kind, depth + 1)


def _not_understood(obj: Json) -> Verdict:
    top = mapping(obj, "status")
    conditions = [each for each in status.conditions(top) if text(each, "type")]
    scalars = [
        key for key, value in top.items() if isinstance(value, str | int) and value and key != "observedGeneration"
    ]
    phases = [key for key in scalars if signs.names_a_phase(key)]
    holding = [each for each in conditions if status.condition_value(each) == "true"]
    field: Field | Condition
    if holding and not phases:
        field, form = Condition(holding[-1]["type"]), f"condition={holding[-1]['type']}"
    elif scalars:
        key = (phases or scalars)[0]
        escaped = "".join(letter if letter.isalnum() else f"\\{letter}" for letter in key)
        field, form = Field(f"status.{key}"), f"jsonpath={{.status.{escaped}}}={show(top[key])}"
    else:
        field, form = Field("status"), "create"
    seen = [*map(status.describe_condition, conditions[:5]), *(f"status.{key} is {show(top[key])}" for key in phases)]
    reason = status.with_message(
        f"cannot tell what this status means: {'; '.join(seen) or show(obj.get('status'), 300)}",
        status.controller_message(top),
    )
    return Verdict(
        State.PENDING,
        f"{reason}. If that is ready, use {shlex.quote(f'--for={form}')}",
        Rule.NONE,
        (field,),
        gap=Gap.MEANING,
    )
