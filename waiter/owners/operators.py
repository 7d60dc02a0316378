"""Whether the operator of a target can act. Some holds run only while it can."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from waiter.base.timing import LEASE_LIVE_BEFORE, LONG_AGO
from waiter.engine.model import FeedState, Node
from waiter.owners.snapshot import KindKey, SeenLease, Snapshot, kinds_beneath
from waiter.resources.marks import Mark
from waiter.resources.workloads import CONTROLLERS, LEASE
from waiter.rules.holds import Hold, Settle
from waiter.rules.verdict import Verdict


class OperatorQuery(NamedTuple):
    """All that the answer depends on, which many targets share."""

    release: Mark | None
    domain: str
    namespace: str
    written: float
    """When the target's spec was."""


class OperatorState(NamedTuple):
    is_known: bool
    obstacle: str = ""
    holders: frozenset[str] = frozenset()


def waits_for_the_operator(hold: Hold, began: float) -> bool:
    """`began` is when the wait did, by the cluster's clock."""
    is_long_over = hold.over_at is not None and hold.over_at <= began
    return hold.policy.needs_the_operator and 0 < hold.lasts < math.inf and not is_long_over


def with_operator(verdict: Verdict, operator: OperatorState, began: float) -> Verdict:
    holds = (_given(hold, operator) if waits_for_the_operator(hold, began) else hold for hold in verdict.holds)
    return replace(verdict, holds=tuple(holds))


def _given(hold: Hold, operator: OperatorState) -> Hold:
    hold = hold._replace(restarts_with=(hold.restarts_with, operator))
    if operator.is_known and not operator.obstacle:
        return hold
    reason = f"{hold.reason}, which does not start while {operator.obstacle}" if operator.obstacle else hold.reason
    return hold._replace(reason=reason, lasts=math.inf, over_at=None, least=None)


def find_kinds_to_consult(query: OperatorQuery, snapshot: Snapshot) -> list[KindKey]:
    places = {query.namespace, snapshot.reach.namespace, query.release.namespace if query.release else ""} - {""}
    controllers = [key for kind in CONTROLLERS if query.release for key in snapshot.keys_for(kind, places)]
    pods = [
        key
        for node in (snapshot.graph.workloads_of_release(query.release) if query.release else ())
        if node.workload and node.workload.holds_back and not node.is_left_out
        for kind in kinds_beneath(node.workload)
        for key in snapshot.keys_for(kind, {node.subject.namespace})
    ]
    return [*snapshot.keys_for(LEASE, {"", *places}), *controllers, *pods]


def judge_operator(query: OperatorQuery, snapshot: Snapshot, now: float) -> OperatorState:
    keys = find_kinds_to_consult(query, snapshot)
    if not snapshot.has_answered(keys):
        return OperatorState(is_known=False)
    workloads = snapshot.graph.workloads_of_release(query.release) if query.release else []
    leases = _find_leases(query, workloads, snapshot, now)
    overdue = [each for each in leases if _is_overdue(each, query, keys, snapshot, now)]
    obstacles = [
        *_find_rollouts(workloads, snapshot),
        *(f"its operator is not renewing the Lease {each.subject.path}" for each in overdue),
    ]
    return OperatorState(True, min(obstacles, default=""), frozenset(each.lease.holder for each in leases))


def _find_rollouts(workloads: list[Node], snapshot: Snapshot) -> Iterator[str]:
    if any(_is_pod_of(snapshot.reach.own_pod, each, ends="$") for each in workloads):
        return  # as an init container, the waiter is itself what the rollout waits for
    for node in workloads:
        if node.workload and node.workload.holds_back and not node.is_left_out:
            workload = snapshot.with_pods(node.workload, node.subject.namespace, Settle(), has_an_operator=False)
            if workload.holds_back:
                yield f"the release's {workload.name} is rolling out"


def _find_leases(query: OperatorQuery, workloads: list[Node], snapshot: Snapshot, now: float) -> list[SeenLease]:
    fitting = [
        seen
        for seen in snapshot.leases.values()
        if query.domain in seen.subject.name or any(_is_pod_of(seen.last_holder, each) for each in workloads)
    ]
    earliest = max(query.written - LEASE_LIVE_BEFORE, snapshot.clusters_time(now) - LONG_AGO)
    return [each for each in fitting if each.renewed >= earliest and not _is_left_behind(each, fitting)]


def _is_overdue(seen: SeenLease, query: OperatorQuery, keys: list[KindKey], snapshot: Snapshot, now: float) -> bool:
    own = (key for key in keys if key.kind == LEASE.kind and key.namespace in ("", seen.subject.namespace))
    fresh = [status for status in map(snapshot.status, own) if status.state is FeedState.FRESH]
    if not fresh:
        return False
    known_until = snapshot.clusters_time(max(now if each.is_watched else each.read_at for each in fresh))
    # The cluster's time is known only to the second.
    return seen.renewed + 1 < query.written or seen.renewed + seen.lease.duration + 1 < known_until


def _is_left_behind(seen: SeenLease, leases: list[SeenLease]) -> bool:
    """A new version of an operator may take a Lease of another name."""
    return any(other is not seen and other.lease.created > seen.renewed for other in leases)


def _is_pod_of(name: str, workload: Node, ends: str = "(?![a-z0-9])") -> bool:
    """By the names that controllers give their pods. A Lease's holder is often that name and a suffix."""
    own = r"[0-9]+" if workload.subject.kind == "StatefulSet" else r"([a-z0-9]{1,10}-)?[a-z0-9]{5}"
    return bool(re.match(f"{re.escape(workload.subject.name)}-{own}{ends}", name))
