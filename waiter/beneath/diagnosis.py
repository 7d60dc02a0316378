"""Keeps the causes beneath the unready targets up to date, so that they are at hand at the end."""

import math
from collections.abc import Callable, Iterable
from itertools import islice

from waiter.beneath.causes import Causes
from waiter.beneath.feeds import Feeds
from waiter.beneath.graph import Graph
from waiter.engine.model import Cause, Sighting, Subject
from waiter.resources.beneath import CLAIM, FOLLOWED
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.rules.verdict import State

MOST_NAMESPACES, MOST_RELATIVES = 20, 16
PACE = 1.0
"""How long an object is unready before it is looked into, and the least time between two conclusions."""

Found = dict[Subject, tuple[Cause, ...]]


class Diagnosis:
    def __init__(self, graph: Graph, feeds: Feeds, tell: Callable[[Found], None]) -> None:
        self._graph, self._feeds, self._tell = graph, feeds, tell
        self._roots: dict[str, Subject] = {}
        self.pace, self.due = PACE, math.inf
        self.found: Found = {}

    def note(self, lines: Iterable[Sighting], now: float) -> None:
        for subject, verdict, *_ in lines:
            if verdict.state is State.READY:
                self._roots.pop(subject.uid, None)
            elif subject.uid and subject.uid not in self._roots and _may_own(subject):
                self._roots[subject.uid] = subject
                self.outdated(now)

    def outdated(self, now: float) -> None:
        if self._roots:
            self.due = min(self.due, now + self.pace)

    def conclude(self) -> None:
        self.due, causes, roots = math.inf, Causes(self._graph), self._roots.values()
        self.found = {root: found for root in roots if (found := causes.of(root))}
        for namespace in islice(dict.fromkeys(root.namespace for root in roots), MOST_NAMESPACES):
            types = {(root.group, root.kind) for root in roots if root.namespace == namespace}
            groups = sorted({group for group, _ in types} - BUILT_IN_GROUPS)[:MOST_RELATIVES]
            relatives = [each for group in groups for each in self._feeds.relatives(group)]
            relatives = [each for each in relatives if {(each.group, each.kind)} != types]
            claims = [CLAIM] if ("", CLAIM.kind) in types else []
            for kind in (*FOLLOWED, *causes.wanted, *claims, *relatives[:MOST_RELATIVES]):
                self._feeds.of_kind(kind, namespace)
        if self._feeds.all_have_answered():
            self._tell(self.found)


def _may_own(subject: Subject) -> bool:
    return subject.group not in BUILT_IN_GROUPS or any(each.kind == subject.kind for each in (*FOLLOWED, CLAIM))
