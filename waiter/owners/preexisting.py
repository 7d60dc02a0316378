"""Under `preexisting: warn`: which faults were there before the release, and are none of its doing."""

from dataclasses import replace

from waiter.engine.model import Sighting
from waiter.helm.past import Past
from waiter.owners.graph import Graph
from waiter.rules.verdict import Gap, Rule, State, Verdict

_EXCUSE = "it was unready before this release, which did not change it, so it is not waited for"


class OldFaults:
    def __init__(self, graph: Graph, past: Past) -> None:
        self._graph, self._past = graph, past
        self._known: set[tuple[str, int]] = set()
        """By UID and generation. A crash loop keeps moving the times, so what they once showed is remembered."""
        self._seen_ready: set[str] = set()

    def judge(self, target: Sighting, verdict: Verdict) -> Verdict:
        subject = target.subject
        if verdict.state is State.READY:
            self._seen_ready.add(subject.uid)
        if subject.uid in self._seen_ready or verdict.optional or verdict.gap in (Gap.WORKLOADS, Gap.SCHEMA):
            return verdict
        if not self._past.has_left_alone(
            (subject.group, subject.kind, subject.namespace, subject.name), target.written
        ):
            return verdict
        if verdict.rule is Rule.OWNED:
            behind = [each for each in self._graph.workloads(subject) if each.holds_back]
            are_old = [self._is_old(each.uid, each.generation, each.unready_by) for each in behind]
        else:
            are_old = [target.was_unready]
        if not are_old or not all(are_old):
            return verdict
        return replace(verdict, optional=True, excuse="preexisting", hint=_EXCUSE)

    def _is_old(self, uid: str, generation: int, unready_by: float) -> bool:
        if unready_by < self._past.began:
            self._known.add((uid, generation))
        return (uid, generation) in self._known
