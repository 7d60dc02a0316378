"""A status that shows no trouble and that nothing understands: what it says, and a rule that is safe to paste."""

import json
import re

from waiter.base.fields import Json, mapping, show, text
from waiter.readiness.conventions.words import names_a_phase, role, tone, words
from waiter.rules import status
from waiter.rules.verdict import Condition, Field, Gap, Rule, State, Verdict

_ONLY_WORDS = re.compile(r"[A-Za-z][A-Za-z _-]{0,59}")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_NO_RULE = "Nothing in it looks like health. If its operator reports none, set `unknown: pass` for it, or use `owned`"


def not_understood(obj: Json) -> Verdict:
    top = mapping(obj, "status")
    conditions = [each for each in status.conditions(top) if text(each, "type")]
    phases = [key for key, value in top.items() if names_a_phase(key) and isinstance(value, str | int) and value]
    seen = [*map(status.describe_condition, conditions[:5]), *(f"status.{key} is {show(top[key])}" for key in phases)]
    reason = status.with_message(
        f"cannot tell what this status means: {'; '.join(seen) or show(obj.get('status'), 300)}",
        status.controller_message(top),
    )
    read: Field | Condition = Field(f"status.{phases[0]}" if phases else "status")
    hint = _NO_RULE
    if expression := _phase_rule(obj, phases) if phases else _condition_rule(obj):
        rule = {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "current": expression}
        hint = "If that is ready, add this to the chart's `waiter:` values or the document: "
        hint += f"healthCheckExprs: {json.dumps([rule])}"
    return Verdict(State.PENDING, reason, Rule.NONE, (read,), "a status that says ready", hint, gap=Gap.MEANING)


def _could_mean_health(said: str, kind: str) -> bool:
    """Not an ID or a time, and not work in hand."""
    is_going_on = any(word.endswith("ing") for word in words(said))
    return bool(_ONLY_WORDS.fullmatch(said)) and not is_going_on and tone(said, kind) is None


def _phase_rule(obj: Json, phases: list[str]) -> str:
    for key in phases:
        said, is_of_now = text(obj, "status", key), words(key)[0] not in ("desired", "target", "previous", "last")
        if _IDENTIFIER.fullmatch(key) and is_of_now and _could_mean_health(said, obj["kind"]):
            return f"status.{key} == '{said}'"
    return ""


def _condition_rule(obj: Json) -> str:
    """A step or a part, which the conventions know by its role, cannot stand for the whole."""
    listed = obj["status"].get("conditions") if isinstance(obj.get("status"), dict) else None
    for condition in reversed(status.conditions(obj["status"]) if isinstance(listed, list) else []):
        name = text(condition, "type")
        if (
            condition.get("status") == "True"
            and role(name, obj["kind"]) is None
            and _could_mean_health(name, obj["kind"])
        ):
            return f"status.conditions.exists(c, c.type == '{name}' && c.status == 'True')"
    return ""
