"""Under `giveUpAfter`: how long each hopeless cause beneath a target has lasted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from waiter.base.durations import format_duration
from waiter.engine.model import Node, Sighting
from waiter.owners.graph import Graph
from waiter.readiness.pods import Fault
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.rules.verdict import Rule, State, Verdict

_HAVE_REVISIONS = ("Deployment", "StatefulSet", "DaemonSet")
_DEEPEST = 8


@dataclass
class _Spell:
    """The time for which one fault has been there, in one pod or in its replacements."""

    since: float
    bystanders: set[str]
    """The pods that did not have it when it was last seen. That they are well says nothing of it."""
    pod: Node | None = None
    """One that shows it now. None between two crashes, or two pods."""
    hidden_since: float = math.inf


class GivingUp:
    def __init__(self, graph: Graph, limit: float) -> None:
        self._graph, self._limit = graph, limit
        self._spells: dict[str, tuple[int, dict[Fault, _Spell]]] = {}
        """By the UID of a target, with the spec that they are for."""

    def judge(self, target: Sighting, verdict: Verdict, now: float, *, is_up_to_date: bool) -> Verdict:
        """`is_up_to_date` is about the graph."""
        uid = target.subject.uid
        spec, before = self._spells.pop(uid, (0, {}))
        if verdict.optional or verdict.rule is Rule.DELETION:
            return verdict
        spells = self._followed(before if spec == target.spec else {}, list(self._pods(target)), now)
        if spells:
            self._spells[uid] = target.spec, spells
        lasting = [each.pod for each in spells.values() if each.pod and each.since + self._limit <= now]
        if not lasting or verdict.state is not State.PENDING or not is_up_to_date:
            return verdict
        pod = lasting[0]
        reason = f"gave up after {format_duration(self._limit)} of this: Pod {pod.subject.name}: {pod.complaint.reason}"
        return replace(verdict, state=State.FAILED, reason=reason, hint="", holds=())

    def due(self, after: float) -> dict[str, float]:
        """When each target is to be judged again, if there is no news before."""
        ends = (
            (uid, spell.since + self._limit)
            for uid, (_, spells) in self._spells.items()
            for spell in spells.values()
            if spell.pod
        )
        return dict(sorted((each for each in ends if each[1] > after), key=lambda each: -each[1]))

    def _followed(self, before: dict[Fault, _Spell], pods: list[Node], now: float) -> dict[Fault, _Spell]:
        spells = {fault: spell for fault, spell in before.items() if now - spell.hidden_since < self._limit}
        showing = {pod.complaint.fault: pod for pod in pods if pod.complaint.fault}
        for fault, pod in showing.items():
            bystanders = {each.subject.uid for each in pods if each.complaint.fault != fault}
            spells[fault] = _Spell(spells[fault].since if fault in spells else now, bystanders, pod)
        for fault in spells.keys() - showing.keys():
            spell = spells[fault]
            spell.pod, spell.hidden_since = None, min(spell.hidden_since, now)
            if any(_is_past(pod, fault) for pod in pods if pod.subject.uid not in spell.bystanders):
                del spells[fault]
        return spells

    def _pods(self, target: Sighting) -> Iterator[Node]:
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
