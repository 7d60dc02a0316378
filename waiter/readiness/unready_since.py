"""By when an unready object was already so, as far as its own times show."""

import math

from waiter.base.fields import Json, text, timestamp
from waiter.readiness.conventions.words import BAD_NEWS, role
from waiter.readiness.writes import Writes
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Rule, State, Verdict


def unready_by(obj: Json, verdict: Verdict) -> float:
    """By the cluster's clock. Infinite if it is ready, or if nothing shows."""
    created = timestamp(obj, "metadata", "creationTimestamp")
    if verdict.state is State.READY or verdict.rule is Rule.DELETION or created is None:
        return math.inf
    if not obj.get("status"):
        return created
    # An operator may rewrite the status at each retry, so the condition's own time counts too.
    times = [_unchanged_since(obj, verdict), _turned_bad(obj, verdict)]
    return min((time for time in times if time is not None and time >= created), default=math.inf)


def _unchanged_since(obj: Json, verdict: Verdict) -> float | None:
    """The last write that can have changed the verdict. A new label on the spec's writer cannot."""
    writes = Writes.of(obj)
    return writes.anything if verdict.rule is Rule.FRESHNESS else writes.beside_the_spec or writes.anything


def _turned_bad(obj: Json, verdict: Verdict) -> float | None:
    """When the deciding condition last changed. A Deployment is judged by its counts, and has Available beside them."""
    read = verdict.evidence[0] if verdict.evidence else None
    name = read.type if isinstance(read, Condition) and read.path == TOP else ""
    condition = status.find_condition(obj, name or ("Available" if verdict.rule is Rule.BUILTIN else "Ready"))
    is_bad_when_true = role(text(condition, "type"), text(obj, "kind")) in BAD_NEWS
    is_bad = (status.condition_value(condition) == "true") == is_bad_when_true
    return timestamp(condition, "lastTransitionTime") if is_bad else None
