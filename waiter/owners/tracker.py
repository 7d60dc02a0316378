"""Takes the engine's news into the graph, and tells it which feeds to run and which targets to judge again."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

from waiter.engine.model import Feed, Observation, Place
from waiter.owners.feeds import Feeds, GraphFeed, KindFeed
from waiter.owners.giving_up import GivingUp
from waiter.owners.graph import Graph
from waiter.owners.operators import Operators
from waiter.owners.owned import Owned
from waiter.rules.verdict import Verdict


class Explainer(Protocol):
    """What reads the graph for the causes of verdicts, and changes none."""

    pace: float
    due: float

    def note(self, lines: Iterable[Observation], now: float) -> None: ...
    def outdated(self, now: float) -> None: ...
    def conclude(self) -> None: ...


class Tracker:
    """All of it runs in the main thread."""

    def __init__(
        self,
        graph: Graph,
        feeds: Feeds,
        explainer: Explainer,
        give_up_after: float | None = None,
    ) -> None:
        self._graph = graph
        self._feeds = feeds
        self._explainer = explainer
        self._operators = Operators(graph, feeds, feeds.client)
        self._giving_up = None if give_up_after is None else GivingUp(graph, feeds, give_up_after)
        self._owned = Owned(self._graph, self._feeds)
        self._places: defaultdict[str, set[Place]] = defaultdict(set)
        """Of the targets whose verdicts hang on the graph."""
        self._owning: set[str] = set()
        """Those of them whose workloads count."""
        self._touched: set[str] = set()
        self._has_news = False
        self._looked = -math.inf

    @property
    def due(self) -> float:
        giving_up = self._giving_up.due(self._looked).values() if self._giving_up else ()
        return min([self._explainer.due, self._operators.due, *giving_up])

    @property
    def warnings(self) -> list[str]:
        return self._owned.warnings

    def hurry(self) -> None:
        self._explainer.pace = 0.0
        self._has_news = True

    def is_diagnosed(self) -> bool:
        return self._explainer.due == math.inf and self._feeds.all_have_answered()

    def answered(self, feed: Feed, *, was_read: bool, refused: bool = False) -> None:
        assert isinstance(feed, GraphFeed)
        if isinstance(feed, KindFeed) and feed.is_forbidden:
            was_read = False
            refused = True
        self._has_news |= feed.brings_news
        feed.is_answered = True
        feed.is_refused = refused
        feed.was_read |= was_read
        feed.is_troubled = not was_read
        if self._giving_up and was_read and isinstance(feed, KindFeed):
            feed.known_from = feed.read_at
            self._touched.update(self._giving_up.answered(feed))

    def replace(self, place: Place | None, old: Observation | None, new: Observation | None, now: float) -> bool:
        """`place` is for a target. Return whether a workload beneath one has been seen unready."""
        if not place and (seen := new or old) and seen.node and seen.node.lease:
            self._operators.note(seen.subject.uid, new.node if new else None, now)
            return False
        if place and old:
            self._places.get(old.subject.uid, set()).discard(place)
        if place and new and new.verdict.owning:
            self._owning.add(new.subject.uid)
        if place and new and new.subject.uid and (new.verdict.owning or new.verdict.holds or self._giving_up):
            self._places[new.subject.uid].add(place)
        before = old.node if old else None
        after = new.node if new else None
        if before == after:
            return False
        self._has_news = True
        targets = []
        if before:
            targets += self._targets_above(before.subject.uid)
            self._graph.put(before.subject.uid, None, is_target=bool(place))
        if after:
            self._graph.put(after.subject.uid, after, is_target=bool(place))
            targets += self._targets_above(after.subject.uid)
        self._touched.update(targets)
        return bool(self._owning.intersection(targets) and after and after.workload and after.workload.holds_back)

    def _targets_above(self, uid: str) -> list[str]:
        return [each for each in self._graph.above(uid) if self._places.get(each)] if self._places else []

    def judge(self, target: Observation, now: float) -> Verdict:
        verdict = self._owned.judge(target) if target.verdict.owning else target.verdict
        verdict = self._operators.judge(target, verdict, now)
        if self._giving_up and target.subject.uid:
            verdict = self._giving_up.judge(target, verdict, now)
        return verdict

    def believed(self, lines: list[Observation], now: float) -> None:
        self._explainer.note(lines, now)

    def take_feeds(self, now: float) -> list[Feed]:
        """Those that are new, or that have turned required or optional."""
        if self._has_news or self._operators.due <= now:
            self._touched.update(self._operators.review(now))
        if self._has_news:
            self._has_news = False
            self._explainer.outdated(now)
            if self._owned.review():
                self._touched.update(self._places)
        if self._giving_up:
            self._touched.update(uid for uid, due in self._giving_up.due(self._looked).items() if due <= now)
            self._looked = now
        if self._explainer.due <= now:
            self._explainer.conclude()
        feeds = self._feeds.to_start
        self._feeds.to_start = []
        return list(dict.fromkeys(feeds))

    def take_doubted(self) -> list[Feed]:
        """Those that are to be listed again, since a verdict is about to rest on their silence."""
        return self._giving_up.take_doubted() if self._giving_up else []

    def take_touched(self) -> list[Place]:
        touched = self._touched
        self._touched = set()
        return [place for uid in touched for place in self._places.get(uid, ())]
