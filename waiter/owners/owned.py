"""Which feeds of workloads the verdicts need, and what has been seen of each target's workloads."""

from collections import defaultdict
from dataclasses import dataclass

from waiter.base.fields import listing
from waiter.engine.model import Observation
from waiter.owners.feeds import Feeds, KindFeed
from waiter.owners.graph import Graph
from waiter.readiness.owned import Presence, Workload, with_workloads
from waiter.resources.builtin import plural_of
from waiter.resources.workloads import WORKLOADS
from waiter.rules.verdict import Verdict


@dataclass
class _Memory:
    live: set[str] | None = None
    lost: int = 0
    """How many workloads have gone, with no new one in their place."""

    def note_workloads(self, workloads: list[Workload]) -> None:
        uids = {presence: {each.uid for each in workloads if each.presence is presence} for presence in Presence}
        live = uids[Presence.LIVE]
        before = live | uids[Presence.LEAVING_UNREADY] if self.live is None else self.live
        self.lost = max(self.lost + len(before - live - uids[Presence.FINISHED]) - len(live - before), 0)
        self.live = live


class Owned:
    def __init__(self, graph: Graph, feeds: Feeds) -> None:
        self._graph = graph
        self._feeds = feeds
        self._kinds: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        """Those of the targets, by group and scope."""
        self._must_read: set[str] = set()
        """The scopes of the targets under `owned: true`."""
        self._unread: set[KindFeed] = set()
        self._memories: dict[str, _Memory] = {}
        self._required: set[KindFeed] = set()
        self._is_blind = self._was_blind = False

    def judge(self, target: Observation) -> Verdict:
        own = target.verdict
        subject = target.subject
        must_read = {target.scope} if own.owning and own.owning.is_required else set()
        if subject.kind not in self._kinds[subject.group, target.scope] or not must_read <= self._must_read:
            self._kinds[subject.group, target.scope].add(subject.kind)
            self._must_read |= must_read
            self._require()
        if self._is_blind:
            return with_workloads(own, None)
        workloads = list(self._graph.workloads(subject))
        memory = self._memories.setdefault(subject.uid, _Memory())
        memory.note_workloads(workloads)
        return with_workloads(own, workloads, has_lost_one=bool(memory.lost))

    @property
    def warnings(self) -> list[str]:
        if not self._unread:
            return []
        kinds = listing(sorted({plural_of(feed.kind.kind) for feed in self._unread}), 5)
        places = listing(sorted({feed.kind.namespace for feed in self._unread}), 3)
        return [
            f"could not look at the {kinds} in {places}, so a status that says ready over a broken workload passes. "
            "Grant what `waiter rbac` prints, or set `owned` to false"
        ]

    def review(self) -> bool:
        """Return whether all that the verdicts hang on has now been read, or no longer has."""
        self._require()
        has_turned = self._was_blind != self._is_blind
        self._was_blind = self._is_blind
        return has_turned

    def _require(self) -> None:
        scopes = {scope for _, scope in self._kinds} - self._must_read
        wanted = {feed for kind in WORKLOADS if scopes for feed in self._feeds.within_reach(kind, scopes)}
        for feed in (self._feeds.of_kind(kind, scope) for scope in self._must_read for kind in WORKLOADS):
            feed.must_be_read = feed.bears_on_verdicts = True
            wanted.add(feed)
        wanted |= self._feeds_of_owners()
        self._unread = {feed for feed in wanted if feed.is_refused and feed.is_forbidden and not feed.must_be_read}
        required = wanted - self._unread
        for feed in required ^ self._required:
            feed.optional = feed not in required
            self._feeds.to_start.append(feed)
        self._required = required
        self._is_blind = not all(feed.was_read for feed in required)

    def _feeds_of_owners(self) -> set[KindFeed]:
        """An owner that is no target may be beneath one. Until that is known, its workloads are undecided."""
        required = set()
        if self._kinds:
            for owner in self._graph.owners.values():
                scopes = [scope for scope in {"", owner.namespace} if (owner.group, scope) in self._kinds]
                if not scopes or self._graph.is_target(owner.uid):
                    continue
                workloads = list(self._graph.workloads(owner))
                if workloads:
                    for scope in scopes:
                        feed = self._feeds.of_kind(owner, scope if scope in self._must_read else owner.namespace)
                        feed.bears_on_verdicts = True
                        feed.must_be_read |= scope in self._must_read
                        # A Role may be limited to the targets' names, and a kind seldom owns its like.
                        is_excused = feed.is_refused and self._kinds[owner.group, scope] == {owner.kind}
                        if not feed.is_answered or (not is_excused and any(each.holds_back for each in workloads)):
                            required.add(feed)
        return required
