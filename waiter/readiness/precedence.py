"""The order in which the rules apply."""

from dataclasses import replace

from waiter.base.fields import Json, dig, show, text, timestamp
from waiter.readiness import builtin, catalogue, crd
from waiter.readiness.conventions import weighing
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import DEFAULT_SETTLE, Judgement, assess
from waiter.resources.types import BUILT_IN_GROUPS, SECRET, group_of, is_crd
from waiter.rules import status
from waiter.rules.checks import all_hold, failure
from waiter.rules.verdict import EXISTENCE, State, Verdict

NO_STATUS = "it has no status yet"
_NO_OPERATOR = "no controller has written a status: its operator may not be running, or may not watch this namespace"


def judge(obj: Json, criteria: Criteria, traits: Traits) -> Judgement:
    judgement = _judge(obj, criteria, traits)
    is_secret = (group_of(obj), obj.get("kind")) == (SECRET.group, SECRET.kind)
    if is_secret and criteria.has_rules(SECRET.group, SECRET.kind) and judgement.verdict.rule != "deletion":
        state = judgement.verdict.state
        return replace(judgement, verdict=Verdict(state, f"{state} by the rule (a Secret is never quoted)", "user"))
    return judgement


def _judge(obj: Json, criteria: Criteria, traits: Traits) -> Judgement:
    if presence := _by_presence(obj, criteria):
        return Judgement(presence)
    group, kind = group_of(obj), text(obj, "kind")
    custom = group not in BUILT_IN_GROUPS
    entry = catalogue.find(group, kind, obj) if custom and criteria.use_catalogue else None
    verdict = _with_users_rules(obj, criteria, _automatic(obj, criteria, traits, entry))
    if verdict.state is State.PENDING and custom and not obj.get("status"):
        verdict = replace(verdict, hint=_NO_OPERATOR)
    if is_crd(obj) and verdict.state is State.FAILED and verdict.rule == "builtin":
        began = timestamp(status.find_condition(obj, "NamesAccepted"), "lastTransitionTime")
        return Judgement(verdict, spec=1, delay=crd.CONFLICT_GRACE, began=began)
    by_existence = verdict.rule != "user" and verdict.field == EXISTENCE
    if criteria.ignore_generation or by_existence:
        return Judgement(verdict)
    default = entry.settle if entry else DEFAULT_SETTLE
    settle = default if criteria.settle is None else criteria.settle
    return assess(obj, verdict, has_subresource=traits.has_status_subresource, settle=settle if custom else None)


def _by_presence(obj: Json, criteria: Criteria) -> Verdict | None:
    """The verdicts that do not depend on the status."""
    deleting = text(obj, "metadata", "deletionTimestamp")
    finalizers = dig(obj, "metadata", "finalizers")
    wants_gone = criteria.goal.is_only("delete")
    if deleting:
        reason = f"it is being deleted (metadata.deletionTimestamp is {deleting})"
        reason += f", held by the finalizers {show(finalizers)}" if finalizers else ""
        return Verdict(State.PENDING, reason, "deletion", "metadata.deletionTimestamp", str(criteria.goal))
    if criteria.fail_on and (wants_gone or criteria.goal.is_only("create")) and failure(criteria.fail_on, obj, "user"):
        return None
    if wants_gone:
        return Verdict(State.PENDING, "it still exists", "user", EXISTENCE, "delete")
    return Verdict(State.READY, "it exists", "user", EXISTENCE) if criteria.goal.is_only("create") else None


def _with_users_rules(obj: Json, criteria: Criteria, automatic: Verdict) -> Verdict:
    if criteria.fail_on:
        if bad := failure(criteria.fail_on, obj, "user"):
            return bad
        if automatic.state is State.FAILED:
            automatic = replace(automatic, state=State.PENDING)
    if not criteria.goal.checks or ("served" in criteria.goal.keywords and automatic.state is not State.READY):
        return automatic
    finding = all_hold(criteria.goal.checks, obj)
    # Whoever waits for the very field that signals failure (condition=Failed on a Job) has got what they asked for.
    if automatic.state is State.FAILED and not (finding.holds and automatic.field in finding.fields):
        return automatic
    return finding.verdict(State.READY if finding.holds else State.PENDING, "user", str(criteria.goal))


def _automatic(obj: Json, criteria: Criteria, traits: Traits, entry: catalogue.Entry | None) -> Verdict:
    group, kind = group_of(obj), text(obj, "kind")
    if health_check := criteria.health_check(group, kind):
        return health_check.judge(obj)
    if is_crd(obj):
        return crd.judge(obj)
    if group in BUILT_IN_GROUPS:
        return builtin.RULES.get((group, kind), builtin.exists)(obj)
    if obj.get("status") in (None, {}) and not (entry and entry.needs_no_status):
        if traits.can_have_status:
            return Verdict(State.PENDING, NO_STATUS, "none", "status", "a status that says ready")
        return Verdict(State.READY, "it exists, and its kind cannot have a status", "existence", EXISTENCE)
    return weighing.stalled(obj) or (entry and entry.judge(obj)) or weighing.judge(obj, traits.columns)
