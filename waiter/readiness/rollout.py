"""A workload's counts, read in the light of its pods, which tell what the release did from what the cluster does."""

from collections.abc import Sequence
from dataclasses import replace

from waiter.base.fields import listing
from waiter.base.timing import MUST_STAY_UP
from waiter.readiness.unprobed import hold_until_up
from waiter.readiness.workload import PodState, Strategy, Workload
from waiter.rules.holds import Hold, HoldPolicy, Settle, after, latest
from waiter.rules.verdict import Basis, State, Verdict

_WITHIN_ITS_BUDGET = HoldPolicy("some pods are unavailable, and that may be the cluster's doing")
_MAY_SHOW_A_FAULT = HoldPolicy("a pod that is in a person's hands may yet show a fault")


def depends_on_pods(workload: Workload, clusters_time: float) -> bool:
    if not workload.strategy or not (workload.complaint or workload.unprobed):
        return False
    has_stayed_up_at = after(workload.unprobed.status_written, MUST_STAY_UP) if workload.unprobed else None
    return bool(workload.complaint) or has_stayed_up_at is None or has_stayed_up_at > clusters_time


def with_pods(workload: Workload, pods: Sequence[PodState], settle: Settle, *, has_an_operator: bool) -> Workload:
    """An operator deletes the pods of an OnDelete workload itself, so that one is in no person's hands."""
    strategy = workload.strategy
    if not strategy:
        return workload
    new = [pod for pod in pods if pod.is_new and not pod.is_leaving and not pod.lost_node]
    workload = _with_stay_up_hold(workload, strategy, new, settle)
    if not workload.complaint:
        return workload
    if fault := min((pod.fault for pod in new if pod.fault), default=""):
        return replace(workload, complaint=f"{fault}; {workload.complaint}")
    if lost := sorted({pod.lost_node for pod in pods} - {""}):
        workload = replace(workload, complaint=f"{workload.complaint}; node {listing(lost, 3)} may be lost")
    if strategy.is_refused:
        return workload
    if strategy.manual and not has_an_operator:
        return _in_a_persons_hands(workload, strategy, pods, settle)
    return _within_its_budget(workload, strategy, pods, settle)


def apply_to(own: Verdict, workload: Workload) -> Verdict:
    """For a workload that is itself the target."""
    if workload.complaint:
        return replace(own, state=State.PENDING, reason=workload.complaint, holds=workload.holds)
    if not workload.warning:
        return replace(own, holds=own.holds if workload.unprobed else workload.holds)
    basis = Basis.PAUSED if workload.strategy and workload.strategy.manual else own.basis
    reason = workload.warning
    return replace(own, state=State.READY, reason=reason, warning=reason, holds=workload.holds, basis=basis)


def _with_stay_up_hold(workload: Workload, strategy: Strategy, new: Sequence[PodState], settle: Settle) -> Workload:
    up = [pod for pod in new if pod.is_ready]
    if not workload.unprobed or not up:
        return workload

    def was_added_later(pod: PodState) -> bool:
        """An autoscaler may never stop adding pods. Those that came before them have tried the template."""
        return strategy.completed is not None and pod.created > strategy.completed and not pod.restarts

    eldest = min(up, key=lambda pod: pod.unprobed_since or 0)
    counted = [pod for pod in up if pod is eldest or not was_added_later(pod)]
    started = latest([pod.unprobed_since for pod in counted])
    restarts_with = frozenset((pod.uid, pod.restarts) for pod in counted)
    holds = hold_until_up(workload.unprobed.container, restarts_with, started, settle)
    return replace(workload, unprobed=None, holds=tuple(hold.about(workload.uid) for hold in holds))


def _in_a_persons_hands(workload: Workload, strategy: Strategy, pods: Sequence[PodState], settle: Settle) -> Workload:
    starting = [pod for pod in pods if pod.is_new and not (pod.is_leaving or pod.lost_node or pod.is_ready)]
    # A paused Deployment may have no pod. Under OnDelete the controller creates them, unless it is refused.
    lacks_pods = not any(pod.is_running or pod.is_ready for pod in pods) and "paused" not in strategy.manual
    if strategy.is_stale or lacks_pods or not all(pod.is_running for pod in starting):
        return workload
    warning = f"{workload.complaint}, but {strategy.manual}, so the rest is left to you"
    holds = workload.holds
    if starting:
        restarts_with = strategy.template, frozenset((pod.uid, pod.restarts) for pod in starting)
        holds += (settle.finite().hold(_MAY_SHOW_A_FAULT, "no pod may show a fault for", restarts_with, None),)
    return replace(workload, complaint="", warning=warning, holds=holds)


def _within_its_budget(workload: Workload, strategy: Strategy, pods: Sequence[PodState], settle: Settle) -> Workload:
    has_enough = strategy.available >= max(strategy.wanted - strategy.may_lack, 1)
    if not has_enough or not all(pod.is_new or pod.lost_node for pod in pods):
        return workload
    holds = (*workload.holds, _hold_while_lacking(strategy, pods, settle).about(workload.uid))
    if strategy.is_stale:  # as it is for a moment each time that it is scaled, which must not restart the hold
        return replace(workload, holds=holds)
    warning = f"{workload.complaint}, which is within its maxUnavailable"
    return replace(workload, complaint="", warning=warning, holds=holds)


def _hold_while_lacking(strategy: Strategy, pods: Sequence[PodState], settle: Settle) -> Hold:
    staying = [pod for pod in pods if pod.lost_node or not pod.is_leaving]
    lacking = {pod.uid for pod in staying if not pod.is_ready}
    if len(staying) < strategy.wanted:
        lacking.add("a pod that has not been created")
    if sum(pod.is_ready for pod in staying) > strategy.available:
        lacking.add("a pod that is within its minReadySeconds")
    reason = "it passes if no one pod on a working node stays unready for"
    hold = settle.finite().hold(_WITHIN_ITS_BUDGET, reason, strategy.template, None)
    return hold._replace(awaits=frozenset(lacking), excuses=frozenset(pod.uid for pod in pods if pod.lost_node))
