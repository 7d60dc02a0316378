"""The order in which the rules apply."""

from dataclasses import replace

from waiter.base.fields import Json, dig, show, text
from waiter.readiness import builtin, catalogue, crd
from waiter.readiness.conventions import weighing
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import DEFAULT_SETTLE, assess
from waiter.resources.types import BUILT_IN_GROUPS, SECRET, group_of, is_crd
from waiter.rules.checks import all_hold, failure
from waiter.rules.verdict import NAME, Basis, Field, Gap, Rule, State, Timing, Verdict

_NO_OPERATOR = "no controller has written a status: its operator may not be running, or may not watch this namespace"


def judge(obj: Json, criteria: Criteria, traits: Traits) -> Verdict:
    """The whole precedence, from top to bottom."""
    group, kind = group_of(obj), text(obj, "kind")
    custom = group not in BUILT_IN_GROUPS
    entry = catalogue.find(group, kind, obj) if custom and criteria.use_catalogue else None

    verdict = _by_presence(obj, criteria)
    if verdict is None:
        if health_check := criteria.health_check(group, kind):
            verdict = health_check.judge(obj)
        elif is_crd(obj):
            verdict = crd.judge(obj)
        elif not custom:
            verdict = builtin.RULES.get((group, kind), builtin.exists)(obj)
        elif obj.get("status") in (None, {}) and not (entry and entry.needs_no_status):
            verdict = _without_status(criteria, traits)
        else:
            verdict = weighing.stalled(obj) or (entry and entry.judge(obj)) or weighing.judge(obj, traits.columns)
        verdict = _with_users_rules(obj, criteria, verdict)
        if verdict.state is State.PENDING and custom and not obj.get("status"):
            verdict = replace(verdict, hint=_NO_OPERATOR)
        if not (criteria.ignore_generation or verdict.basis is Basis.EXISTENCE or verdict.timing.delay):
            default = entry.settle if entry else DEFAULT_SETTLE
            settle = default if criteria.settle is None else criteria.settle
            verdict = assess(
                obj, verdict, has_subresource=traits.has_status_subresource, settle=settle if custom else None
            )
    if is_crd(obj) and verdict.state is State.READY:
        verdict = _unusable(obj, criteria, traits) or verdict
    return _without_secrets(obj, criteria, verdict)


def _without_status(criteria: Criteria, traits: Traits) -> Verdict:
    if criteria.goal.checks or traits.can_have_status():
        return Verdict(
            State.PENDING,
            "it has no status yet",
            Rule.NONE,
            (Field("status"),),
            "a status that says ready",
            gap=Gap.STATUS,
        )
    return Verdict.by_existence("it exists, and its kind cannot have a status", Rule.EXISTENCE)


def _unusable(obj: Json, criteria: Criteria, traits: Traits) -> Verdict | None:
    """What an established CRD may still lack."""
    if unmet := crd.unmet_needs(obj, criteria.needs):
        return unmet
    if traits.discovered is None or (criteria.goal and "served" not in criteria.goal.keywords):
        return None
    return crd.undiscovered(obj, traits.discovered(text(obj, "metadata", "name")))


def _without_secrets(obj: Json, criteria: Criteria, verdict: Verdict) -> Verdict:
    is_secret = (group_of(obj), obj.get("kind")) == (SECRET.group, SECRET.kind)
    if not is_secret or not criteria.has_rules(SECRET.group, SECRET.kind) or verdict.rule is Rule.DELETION:
        return verdict
    reason = f"{verdict.state} by the rule (a Secret is never quoted)"
    return Verdict(verdict.state, reason, Rule.USER, timing=verdict.timing)


def _by_presence(obj: Json, criteria: Criteria) -> Verdict | None:
    """The verdicts that do not depend on the status."""
    deleting = text(obj, "metadata", "deletionTimestamp")
    finalizers = dig(obj, "metadata", "finalizers")
    wants_gone = criteria.goal.is_only("delete")
    if deleting:
        reason = f"it is being deleted (metadata.deletionTimestamp is {deleting})"
        reason += f", held by the finalizers {show(finalizers)}" if finalizers else ""
        return Verdict(State.PENDING, reason, Rule.DELETION, (Field("metadata.deletionTimestamp"),), str(criteria.goal))
    if (
        criteria.fail_on
        and (wants_gone or criteria.goal.is_only("create"))
        and failure(criteria.fail_on, obj, Rule.USER)
    ):
        return None
    if wants_gone:
        return Verdict(State.PENDING, "it still exists", Rule.USER, NAME, "delete")
    return Verdict.by_existence("it exists", Rule.USER) if criteria.goal.is_only("create") else None


def _with_users_rules(obj: Json, criteria: Criteria, automatic: Verdict) -> Verdict:
    if criteria.fail_on:
        if bad := failure(criteria.fail_on, obj, Rule.USER):
            return bad
        if automatic.state is State.FAILED:
            automatic = replace(automatic, state=State.PENDING, timing=Timing())
    if not criteria.goal.checks or ("served" in criteria.goal.keywords and automatic.state is not State.READY):
        return automatic
    finding = all_hold(criteria.goal.checks, obj)
    # Whoever waits for the very field that signals failure (condition=Failed on a Job) has got what they asked for.
    if automatic.state is State.FAILED and not (finding.holds and set(automatic.evidence[:1]) & set(finding.evidence)):
        return automatic
    return finding.verdict(State.READY if finding.holds else State.PENDING, Rule.USER, str(criteria.goal))
