"""The order in which the rules apply."""

from dataclasses import replace

from waiter.base.fields import Json, dig, show, text
from waiter.readiness import builtin, catalogue, crd, evidence, pause, runs
from waiter.readiness.conventions import weighing
from waiter.readiness.criteria import Criteria, Traits, Unknown
from waiter.readiness.freshness import assess, second_after, steady
from waiter.readiness.writes import Writes
from waiter.resources.builtin import BUILT_IN_GROUPS, SECRET
from waiter.resources.types import group_of, is_crd
from waiter.rules.checks import all_hold, failure
from waiter.rules.verdict import NAME, Basis, Field, Gap, Owning, Rule, State, Timing, Verdict

_NO_OPERATOR = "no controller has written a status: its operator may not be running, or may not watch this namespace"


def judge(obj: Json, criteria: Criteria, traits: Traits) -> Verdict:
    """The whole precedence. In each chain of `or`, the first that applies decides."""
    group, kind = group_of(obj), text(obj, "kind")
    custom = group not in BUILT_IN_GROUPS
    entry = catalogue.find(group, kind, obj) if custom and criteria.use_catalogue else catalogue.NONE
    settle = entry.settle if criteria.settle is None else criteria.settle
    health_check = criteria.health_check(group, kind)
    is_automatic = not (health_check or criteria.goal.checks)
    is_run = bool(entry.runs) or runs.is_run(obj)
    is_silent = obj.get("status") in (None, {})

    if not (verdict := _by_presence(obj, criteria)):
        if health_check:
            verdict = health_check.judge(obj)
        elif is_crd(obj):
            verdict = crd.judge(obj)
        elif not custom:
            verdict = (is_automatic and pause.of_built_in(obj)) or builtin.judge(obj)
        else:
            failure = weighing.stalled(obj) or (None if is_silent else entry.failure(obj))
            verdict = (
                failure
                or (is_automatic and not is_run and pause.of_custom(obj))
                or (is_silent and entry.silence())
                or (is_silent and (evidence.without_status(traits) if is_automatic else evidence.NO_STATUS))
                or entry.judge(obj)
                or (entry.holds_facts and evidence.facts(obj, Rule.CATALOGUE))
                or evidence.with_status(obj, traits if is_automatic else Traits(), settle, is_run=is_run)
            )
        verdict = _if_unknown(obj, _with_users_rules(obj, criteria, verdict), criteria.unknown, settle)
        if verdict.rule is Rule.CATALOGUE:
            verdict = entry.with_timing(obj, verdict, criteria.settle)
        if verdict.state is State.PENDING and custom and is_silent:
            verdict = replace(verdict, hint=_why_silent(obj))
        needs_no_status = verdict.basis is Basis.EXISTENCE
        ignores_the_spec = verdict.basis is Basis.PAUSED or (entry.runs == "once" and is_automatic)
        if not (criteria.ignore_generation or ignores_the_spec or (needs_no_status and (is_silent or not custom))):
            settles = settle if custom and not needs_no_status else None
            verdict = assess(obj, verdict, has_subresource=traits.has_status_subresource, settle=settles)
        if verdict.state is State.PENDING and custom:
            verdict = pause.mentioned(obj, verdict)
    if criteria.owned and custom and not criteria.goal.is_only("delete"):
        owning = Owning(entry.will_own, settle, hash(repr(obj.get("spec"))), second_after(Writes.of(obj).spec))
        verdict = replace(verdict, owning=owning)
    if is_crd(obj) and verdict.state is State.READY:
        verdict = _if_usable(obj, verdict, criteria, traits)
    return _without_secrets(obj, criteria, verdict)


def _why_silent(obj: Json) -> str:
    finalizers = [each for each in dig(obj, "metadata", "finalizers") or () if group_of(obj) in text(each)]
    if not finalizers:
        return _NO_OPERATOR
    return (
        f"its operator has seen it, since it has the finalizer {finalizers[0]}, but has written no status. "
        "Look at its Warning Events and the operator's log, for wrong credentials or a missing Secret"
    )


def _if_unknown(obj: Json, verdict: Verdict, policy: Unknown | None, settle: float) -> Verdict:
    if verdict.gap is not Gap.MEANING or policy in (None, Unknown.WAIT):
        return verdict
    if policy is Unknown.PASS:
        verdict = replace(
            verdict, state=State.READY, basis=Basis.ASSUMED, proven=False, warning=f"assumed ready: {verdict.reason}"
        )
    else:
        verdict = replace(verdict, state=State.FAILED)
    return steady(verdict, obj, settle, f"under `unknown: {policy}` it must first stand unchanged")


def _if_usable(obj: Json, verdict: Verdict, criteria: Criteria, traits: Traits) -> Verdict:
    """An established CRD may still lack something."""
    verdict = crd.with_needs(obj, verdict, criteria.needs)
    asks_discovery = not criteria.goal or "served" in criteria.goal.keywords
    if verdict.state is State.READY and traits.discovered and asks_discovery:
        return crd.undiscovered(obj, traits.discovered(text(obj, "metadata", "name"))) or verdict
    return verdict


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
