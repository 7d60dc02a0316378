"""Under `owned`: which feeds the verdicts need, and what has been seen of each target's workloads."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from waiter.beneath.feeds import Feeds, KindFeed
from waiter.beneath.graph import Graph
from waiter.engine.model import Sighting
from waiter.readiness.owned import Stage, Workload, with_workloads
from waiter.resources.beneath import WORKLOADS
from waiter.rules.verdict import State, Verdict

GRACE = 2.0
"""How long after an operator has said ready it may still be about to change the workloads."""


@dataclass
class _Memory:
    spec: int
    first_status: int
    """The status that was there when this spec was first seen."""
    said: tuple[State, int, bool] | None = None
    said_at: float = -math.inf
    live: set[str] | None = None
    lost: int = 0
    """How many workloads have gone, with no new one in their place."""

    def note_status(self, own: Verdict, now: float, written: float) -> None:
        if own.timing.spec != self.spec:
            self.spec, self.first_status = own.timing.spec, own.timing.status
        said = own.state, self.spec, own.timing.status != self.first_status
        if said != self.said:
            self.said, self.said_at = said, now if self.said else min(written, now)

    def note_workloads(self, workloads: list[Workload]) -> None:
        uids = {stage: {each.uid for each in workloads if each.stage is stage} for stage in Stage}
        live = uids[Stage.LIVE]
        before = live | uids[Stage.LEAVING_UNREADY] if self.live is None else self.live
        self.lost = max(self.lost + len(before - live - uids[Stage.FINISHED]) - len(live - before), 0)
        self.live = live


class Owned:
    def __init__(self, graph: Graph, feeds: Feeds, clock_offset: Callable[[], float | None]) -> None:
        self._graph, self._feeds, self._clock_offset = graph, feeds, clock_offset
        self._kinds: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        """Those of the targets, by group and scope."""
        self._memories: dict[str, _Memory] = {}
        self._required: set[KindFeed] = set()
        self._is_blind = self._was_blind = False

    def judge(self, target: Sighting, now: float) -> Verdict:
        own, subject = target.verdict, target.subject
        assert own.owning
        if subject.kind not in self._kinds[subject.group, target.scope]:
            self._kinds[subject.group, target.scope].add(subject.kind)
            self._require()
        memory = self._memories.setdefault(subject.uid, _Memory(own.timing.spec, own.timing.status))
        offset, written = self._clock_offset(), own.owning.status_written
        memory.note_status(own, now, -math.inf if offset is None or written is None else written - offset)
        if self._is_blind:
            return with_workloads(own, None)
        workloads = list(self._graph.workloads(subject))
        memory.note_workloads(workloads)
        verdict = with_workloads(own, workloads, has_lost_one=bool(memory.lost))
        has_grace = memory.live and own.state is State.READY
        return (
            replace(verdict, timing=verdict.timing._replace(not_before=memory.said_at + GRACE))
            if has_grace
            else verdict
        )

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
