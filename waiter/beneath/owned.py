"""Under `owned`: which feeds the verdicts need, and what has been seen of each target's workloads."""

from collections import defaultdict
from dataclasses import dataclass

from waiter.beneath.feeds import Feeds, KindFeed
from waiter.beneath.graph import Graph
from waiter.engine.model import Sighting
from waiter.readiness.owned import Stage, Workload, with_workloads
from waiter.resources.beneath import WORKLOADS
from waiter.rules.verdict import Verdict


@dataclass
class _Memory:
    live: set[str] | None = None
    lost: int = 0
    """How many workloads have gone, with no new one in their place."""

    def note_workloads(self, workloads: list[Workload]) -> None:
        uids = {stage: {each.uid for each in workloads if each.stage is stage} for stage in Stage}
        live = uids[Stage.LIVE]
        before = live | uids[Stage.LEAVING_UNREADY] if self.live is None else self.live
        self.lost = max(self.lost + len(before - live - uids[Stage.FINISHED]) - len(live - before), 0)
        self.live = live


class Owned:
    def __init__(self, graph: Graph, feeds: Feeds) -> None:
        self._graph, self._feeds = graph, feeds
        self._kinds: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        """Those of the targets, by group and scope."""
        self._memories: dict[str, _Memory] = {}
        self._required: set[KindFeed] = set()
        self._is_blind = self._was_blind = False

    def judge(self, target: Sighting) -> Verdict:
        own, subject = target.verdict, target.subject
        if subject.kind not in self._kinds[subject.group, target.scope]:
            self._kinds[subject.group, target.scope].add(subject.kind)
            self._require()
        if self._is_blind:
            return with_workloads(own, None)
        workloads = list(self._graph.workloads(subject))
        memory = self._memories.setdefault(subject.uid, _Memory())
        memory.note_workloads(workloads)
        return with_workloads(own, workloads, has_lost_one=bool(memory.lost))

    def review(self) -> bool:
        """Return whether all that the verdicts hang on has now been read, or no longer has."""
        self._require()
        has_turned, self._was_blind = self._was_blind != self._is_blind, self._is_blind
        return has_turned

    def _require(self) -> None:
        required = {self._feeds.of_kind(kind, scope) for _, scope in self._kinds for kind in WORKLOADS}
        required |= self._feeds_of_owners()
        for feed in required ^ self._required:
            feed.optional = feed not in required
            self._feeds.to_start.append(feed)
        self._required = required
        self._is_blind = not all(feed.was_read for feed in required)

    def _feeds_of_owners(self) -> set[KindFeed]:
        """An owner that is no target may be beneath one. Until that is known, its workloads are undecided."""
        required = set()
        for owner in self._graph.owners.values() if self._kinds else ():
            scopes = [scope for scope in {"", owner.namespace} if (owner.group, scope) in self._kinds]
            if not scopes or self._graph.is_target(owner.uid):
                continue
            workloads = list(self._graph.workloads(owner))
            for scope in scopes if workloads else ():
                feed = self._feeds.of_kind(owner, scope)
                # A Role may be limited to the targets' names, and a kind seldom owns its like.
                is_excused = feed.is_refused and self._kinds[owner.group, scope] == {owner.kind}
                if not feed.is_answered or (not is_excused and any(each.holds_back for each in workloads)):
                    required.add(feed)
        return required
