"""By when an unready object was already so. All times are the API server's, and infinite where nothing shows."""

import math

from waiter.base.fields import Json, dig, text, timestamp
from waiter.base.timing import CLOCKS_MAY_DIFFER
from waiter.readiness.conventions.words import BAD_NEWS, names_a_phase, role
from waiter.readiness.writes import Writes
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Field, Rule, State, Verdict


def unready_by(obj: Json, verdict: Verdict) -> float:
    """As far as this one version shows."""
    created = timestamp(obj, "metadata", "creationTimestamp")
    if verdict.state is State.READY or verdict.rule is Rule.DELETION or created is None:
        return math.inf
    if "status" not in obj:
        return created
    # An operator may rewrite the status at each retry, so the condition's own time counts too.
    condition = _bad_condition(obj, verdict)
    turned = timestamp(condition, "lastTransitionTime")
    by_condition = turned + CLOCKS_MAY_DIFFER if turned is not None and turned >= created else math.inf
    # A write that only omits a field moves no time, so the last write dates only bad news that is spelt out.
    is_spelt_out = condition or _is_by_a_phase(obj, verdict) or verdict.rule in (Rule.BUILTIN, Rule.FRESHNESS)
    return min(by_condition, last_written(obj, verdict) if is_spelt_out else math.inf)


def last_written(obj: Json, verdict: Verdict) -> float:
    """The last recorded write that can have changed the verdict. A new label on the spec's writer cannot."""
    writes = Writes.of(obj)
    written = writes.anything if verdict.rule is Rule.FRESHNESS else writes.beside_the_spec or writes.anything
    return math.inf if written is None else written


def only_omits(earlier: object, later: object) -> bool:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return all(key in earlier and only_omits(earlier[key], value) for key, value in later.items())
    if isinstance(earlier, list) and isinstance(later, list):
        return all(any(only_omits(old, new) for old in earlier) for new in later)
    return later is None or earlier == later


def _is_by_a_phase(obj: Json, verdict: Verdict) -> bool:
    path = verdict.field.split(".") if verdict.evidence and isinstance(verdict.evidence[0], Field) else [""]
    return not verdict.gap and names_a_phase(path[-1]) and bool(dig(obj, *path))


def _bad_condition(obj: Json, verdict: Verdict) -> Json | None:
    """The one that decides. A Deployment is judged by its counts, and has Available beside them."""
    read = verdict.evidence[0] if verdict.evidence else None
    name = read.type if isinstance(read, Condition) and read.path == TOP else ""
    condition = status.find_condition(obj, name or ("Available" if verdict.rule is Rule.BUILTIN else "Ready"))
    is_bad_when_true = role(text(condition, "type"), text(obj, "kind")) in BAD_NEWS
    is_bad = (status.condition_value(condition) == "true") == is_bad_when_true
    return condition if is_bad else None
