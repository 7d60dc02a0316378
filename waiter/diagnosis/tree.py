"""From all that is known of a namespace to the deepest causes beneath one object."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from waiter.diagnosis.nodes import Node
from waiter.engine.model import Cause, Subject
from waiter.resources.beneath import CLAIM

MOST_CAUSES = 3
_DEEPEST = 8


class Tree:
    def __init__(self, nodes: Iterable[Node], events: Mapping[str, str]) -> None:
        """`events` has the latest Warning of each UID."""
        self._events = events
        self._nodes = {node.subject.uid: node for node in nodes}
        self._children = defaultdict(list)
        self._claims = {}
        for node in self._nodes.values():
            if node.subject.kind == CLAIM.kind:
                self._claims[node.subject.namespace, node.subject.name] = node
            for owner in node.owners:
                self._children[owner].append(node)
        self.wants_events = self.wants_claims = False

    def causes(self, root: Subject) -> tuple[Cause, ...]:
        """Like causes count as one, and those that name a reason come first."""
        own = self._nodes.get(root.uid)
        found = list(self._beneath(root, own, ()))
        if not found and own and (root.kind == "Pod" or root.uid in self._events):
            found = list(self._at(own, ()))
        self.wants_events |= not found and bool(own and own.complaint.is_vague)
        alike = defaultdict(list)
        for is_vague, cause in sorted(found):
            alike[is_vague, cause.likeness].append(cause)
        return tuple(group[0]._replace(alike=len(group)) for group in alike.values())[:MOST_CAUSES]

    def _beneath(self, subject: Subject, node: Node | None, chain: tuple[Subject, ...]) -> Iterator[tuple[bool, Cause]]:
        claims = [(subject.namespace, name) for name in node.claims] if node else []
        self.wants_claims |= bool(claims)
        children = [*self._children.get(subject.uid, ()), *filter(None, map(self._claims.get, claims))]
        for child in children if len(chain) < _DEEPEST else ():
            below = (*chain, child.subject)
            deeper = list(self._beneath(child.subject, child, below))
            yield from deeper
            # A controller whose pods are refused has a cause of its own, beside any of those pods that it has.
            is_refused = child.subject.kind == "ReplicaSet" and not child.complaint.is_vague
            if not deeper or is_refused:
                yield from self._at(child, below)

    def _at(self, node: Node, chain: tuple[Subject, ...]) -> Iterator[tuple[bool, Cause]]:
        reason, hint, is_vague = node.complaint
        self.wants_events |= is_vague
        if is_vague and (event := self._events.get(node.subject.uid)):
            reason, is_vague = f"{reason}; {event}", False
        if reason:
            yield is_vague, Cause(chain, reason, hint)
