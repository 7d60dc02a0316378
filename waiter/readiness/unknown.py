"""A status that shows no trouble and that nothing understands: what it says, and the command that teaches it."""

import shlex

from waiter.base.fields import Json, clip, listing, mapping, show, text
from waiter.readiness.conventions.words import names_a_phase
from waiter.resources.types import group_of
from waiter.rules import status
from waiter.rules.verdict import Field, Gap, Rule, State, Verdict


def not_understood(obj: Json, *, is_run: bool) -> Verdict:
    top = mapping(obj, "status")
    conditions = [each for each in status.conditions(top) if text(each, "type")]
    phases = [key for key, value in top.items() if names_a_phase(key) and isinstance(value, str | int) and value]
    seen = [*map(status.describe_condition, conditions[:5]), *(f"status.{key} is {show(top[key])}" for key in phases)]
    # Any other value may be a secret.
    keys = f"it has the keys {clip(listing(list(top), 12), 300)}" if top else "it is not a mapping"
    reason = f"cannot tell what this status means: {'; '.join(seen) or keys}"
    reason = status.with_message(reason, status.controller_message(top))
    read = Field(f"status.{phases[0]}" if phases else "status")
    when = "it is a run, so once one has ended well" if is_run else "if it is in fact healthy"
    hint = f"{when}, this prints the override that says so: {_command(obj)}"
    return Verdict(State.PENDING, reason, Rule.NONE, (read,), "a status that says ready", hint, gap=Gap.MEANING)


def _command(obj: Json) -> str:
    target = f"{text(obj, 'kind').lower()}.{group_of(obj)}/{text(obj, 'metadata', 'name')}"
    namespace = text(obj, "metadata", "namespace")
    return shlex.join(["waiter", "learn", target, *(["-n", namespace] if namespace else [])])
