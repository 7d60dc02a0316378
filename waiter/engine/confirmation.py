"""The proof that all targets were ready together.

A watch can lag or die silently, so "everything that we have heard is ready" proves nothing. When that moment comes,
each feed is read afresh. If a read shows only versions that the feed had already shown or went on to show, with no bad
news in between, then the feed was ready at that moment. If all feeds were, they were so together.
"""

import math
from collections.abc import Hashable, Iterable, Mapping

from waiter.engine.model import Sighting

CATCH_UP = 0.5
"""How long a watch may lag behind a fresh read before it counts as dead."""


class Confirmation:
    def __init__(self, number: int, identities: list[Mapping[Hashable, Hashable]]) -> None:
        self.number = number
        self._slots = [list(each) for each in identities]
        self._shown = [set(each.items()) for each in identities]
        self._unread = set(range(len(identities)))
        self._owed: dict[int, tuple[float, set[tuple[Hashable, Hashable]]]] = {}

    def shown(self, feed: int, slot: Hashable, identity: Hashable) -> None:
        self._shown[feed].add((slot, identity))
        if feed in self._owed:
            self._owed[feed][1].discard((slot, identity))
            if not self._owed[feed][1]:
                del self._owed[feed]

    def read(self, feed: int, seen: Iterable[Sighting], now: float) -> None:
        fresh: dict[Hashable, Hashable] = dict.fromkeys(self._slots[feed]) | {each.slot: each.identity for each in seen}
        self._unread.discard(feed)
        if owed := fresh.items() - self._shown[feed]:
            self._owed[feed] = now + CATCH_UP, owed

    @property
    def complete(self) -> bool:
        return not self._unread and not self._owed

    @property
    def due(self) -> float:
        return min((due for due, _ in self._owed.values()), default=math.inf)

    def lagging(self, now: float) -> list[int]:
        return [feed for feed, (due, _) in self._owed.items() if due <= now]
