"""Under `giveUpAfter`: how long each pod beneath a target has had a fault that waiting does not cure."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from waiter.base.durations import format_duration
from waiter.base.timing import FIRST_BACK_OFF, LONGEST_BACK_OFF
from waiter.engine.model import Feed, Node, Observation
from waiter.owners.feeds import Feeds, KindFeed
from waiter.owners.graph import Graph
from waiter.readiness.pods import Complaint, Fault, FaultKind, Progress
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.rules.verdict import Rule, State, Verdict

_HAVE_REVISIONS = ("Deployment", "StatefulSet", "DaemonSet")
_DEEPEST = 8


@dataclass
class FaultPeriod:
    """The time for which one pod, and those that it replaces, have had one fault."""

    fault: Fault
    since: float
    shown: Complaint | None
    """None between two crashes."""
    tried_by: float
    """When the kubelet is known to have tried again in this wait. Until then, the release may have cured the fault."""
    restarts: int
    hidden_since: float = math.inf


@dataclass
class _Pods:
    """What is known of those of one target's spec, by UID."""

    spec: int
    seen: dict[str, Node]
    periods: dict[str, FaultPeriod]
    """Those of pods that have gone stay, for their replacements."""


class GivingUp:
    def __init__(self, graph: Graph, feeds: Feeds, limit: float) -> None:
        self._graph = graph
        self._feeds = feeds
        self._limit = limit
        self._targets: dict[str, _Pods] = {}
        self._doubted: list[Feed] = []
        self._asked: set[KindFeed] = set()

    def judge(self, target: Observation, verdict: Verdict, now: float) -> Verdict:
        before = self._targets.pop(target.subject.uid, None)
        if verdict.optional or verdict.rule is Rule.DELETION:
            return verdict
        before = before if before and before.spec == target.spec else _Pods(target.spec, {}, {})
        pods = self._targets[target.subject.uid] = self._followed(before, list(self._pods(target)), now)
        if verdict.state is not State.PENDING:
            return verdict
        for uid, period in pods.periods.items():
            if period.shown and self._end(period) <= now and self._is_read_since(self._end(period), pods.seen[uid]):
                said = f"Pod {pods.seen[uid].subject.name}: {period.shown.reason}"
                reason = f"gave up after {format_duration(self._limit)} of this: {said}"
                return replace(verdict, state=State.FAILED, reason=reason, hint="", holds=())
        return verdict

    def due(self, after: float) -> dict[str, float]:
        """When each target is to be judged again, if there is no news before."""
        due: dict[str, float] = {}
        for uid, pods in self._targets.items():
            ends = [self._end(period) for period in pods.periods.values() if period.shown]
            due[uid] = min((end for end in ends if end > after), default=math.inf)
        return due

    def answered(self, feed: KindFeed) -> list[str]:
        """Return the targets that may have been waiting for this list."""
        self._asked.discard(feed)
        return [uid for uid, pods in self._targets.items() if pods.periods]

    def take_doubted(self) -> list[Feed]:
        doubted = self._doubted
        self._doubted = []
        return doubted

    def _end(self, period: FaultPeriod) -> float:
        return max(period.since + self._limit, period.tried_by)

    def _is_read_since(self, moment: float, pod: Node) -> bool:
        """A watch can die in silence, so only a new list shows that the fault is still there."""
        stale = [feed for feed in self._feeds.of_pods(pod.subject.namespace) if feed.known_from < moment]
        self._doubted += [feed for feed in stale if feed not in self._asked]
        self._asked.update(stale)
        return not stale

    def _followed(self, before: _Pods, pods: list[Node], now: float) -> _Pods:
        seen = {pod.subject.uid: pod for pod in pods}
        periods = {uid: each for uid, each in before.periods.items() if now - each.hidden_since < self._limit}
        for uid, pod in seen.items():
            replaced = next((each for each in periods if each not in seen), None)
            if replaced and uid not in before.seen:
                periods[uid] = periods.pop(replaced)
            complaint = self._complaint(pod)
            period = periods.get(uid)
            if complaint.fault and not (period and period.fault == complaint.fault):
                tried_by = now if uid in before.seen else self._tried_by(pod, complaint.fault, now)
                periods[uid] = FaultPeriod(complaint.fault, now, complaint, tried_by, _restarts(complaint))
            elif period and complaint.fault:
                period.shown = complaint
                period.hidden_since = math.inf
                if _restarts(complaint) != period.restarts or uid not in before.seen:
                    period.tried_by = min(period.tried_by, now)
            elif period and _is_past(pod, period.fault):
                del periods[uid]
        for uid, period in periods.items():
            if uid not in seen or not self._complaint(seen[uid]).fault:
                period.shown = None
                period.hidden_since = min(period.hidden_since, now)
                period.tried_by = min(period.tried_by, now)  # if the fault shows again, that is a new attempt
        return _Pods(before.spec, seen, periods)

    def _complaint(self, pod: Node) -> Complaint:
        is_starting = pod.complaint.is_vague and pod.rollout and pod.rollout.progress is Progress.STARTING
        events = self._graph.events(pod.subject.uid) if is_starting else []
        telling = [each for each in events if each.fault or not each.reason]
        return telling[-1] if telling and telling[-1].fault else pod.complaint

    def _tried_by(self, pod: Node, fault: Fault, now: float) -> float:
        """For a fault that was there at first sight."""
        if fault.what is FaultKind.CRASH:  # only another crash shows it
            return math.inf
        offset = self._feeds.client.clock_offset
        age = now + offset - pod.rollout.created if pod.rollout and offset is not None else math.inf
        # A back-off doubles, so it is never longer than all those before it and the first.
        return now + (0 if fault.what is FaultKind.START else min(max(age, 0) + FIRST_BACK_OFF, LONGEST_BACK_OFF))

    def _pods(self, target: Observation) -> Iterator[Node]:
        """Those of the target's current spec."""
        root = self._graph.node(target.subject.uid)
        # Nothing ties a pod to a custom resource's spec. One that is older than that may be about to be replaced.
        has_been_changed = target.subject.group not in BUILT_IN_GROUPS and target.generation > 1
        earliest = (target.written or math.inf) if has_been_changed else -math.inf
        if root and target.verdict.rule is not Rule.FRESHNESS:
            yield from (pod for pod in self._current(root, 0) if pod.rollout and pod.rollout.created >= earliest)

    def _current(self, node: Node, depth: int) -> Iterator[Node]:
        if node.rollout and node.rollout.progress:
            yield node
        has_revisions = node.subject.group == "apps" and node.subject.kind in _HAVE_REVISIONS
        wanted = node.rollout.revision if node.rollout else ""
        if depth < _DEEPEST:
            for child in self._graph.children(node.subject.uid):
                is_old = has_revisions and not (wanted and child.rollout and child.rollout.revision == wanted)
                is_a_side_job = child.subject.group == "batch"  # as under `owned`, it holds nothing back
                if not is_old and not is_a_side_job:
                    yield from self._current(child, depth + 1)


def _is_past(pod: Node, fault: Fault) -> bool:
    return bool(pod.rollout and pod.rollout.progress and pod.rollout.progress >= fault.over_at)


def _restarts(complaint: Complaint) -> int:
    return complaint.log.restarts if complaint.log else 0
