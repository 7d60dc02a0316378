"""Which workloads are beneath which targets."""

from collections import defaultdict
from collections.abc import Hashable

from waiter.engine.model import Sighting
from waiter.readiness.owned import Workload

Place = tuple[int, Hashable]
"""A feed, and a slot in it."""


class Family:
    def __init__(self) -> None:
        self._beneath: defaultdict[str, dict[Place, Sighting]] = defaultdict(dict)
        self._places: defaultdict[str, set[Place]] = defaultdict(set)
        self._touched: set[str] = set()

    def replace(self, place: Place, old: Sighting | None, new: Sighting | None) -> None:
        for uid in old.owners if old else ():
            self._beneath[uid].pop(place, None)
        if old and old.verdict.owning:
            self._places[old.subject.uid].discard(place)
        for uid in new.owners if new else ():
            assert new
            self._beneath[uid][place] = new
        if new and new.verdict.owning:
            self._places[new.subject.uid].add(place)
        self._touched.update(uid for each in (old, new) if each for uid in each.owners)

    def workloads(self, uid: str) -> list[Workload]:
        found = self._beneath.get(uid, {}).values()
        return [Workload(f"{each.subject.kind} {each.subject.name}", each.subject.uid, each.verdict) for each in found]

    def touch_all(self) -> None:
        self._touched.update(self._places)

    def take_touched(self) -> list[Place]:
        """The targets whose workloads have changed since the last call."""
        touched, self._touched = self._touched, set()
        return [place for uid in touched for place in self._places.get(uid, ())]
