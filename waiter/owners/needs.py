"""Which kinds the verdicts need to have read. It is a pure function of the targets' interests and the snapshot."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from waiter.engine.model import FeedState
from waiter.owners.snapshot import KindKey, Snapshot
from waiter.resources.workloads import WORKLOADS


class Need(IntEnum):
    EXPLAIN = auto()  # it can only add a cause to the report
    CONSULT = auto()  # a verdict uses it, and can do without
    REQUIRE = auto()  # nothing passes until it has been read, unless it is forbidden
    INSIST = auto()  # nothing passes if it is forbidden either


class Interest(NamedTuple):
    """The workloads beneath the targets of one kind count."""

    group: str
    kind: str
    scope: str
    is_required: bool
    """Under `owned: true`."""


def find_kinds_beneath(interests: Collection[Interest], snapshot: Snapshot) -> Iterator[tuple[KindKey, Need]]:
    insisting = {each.scope for each in interests if each.is_required}
    others = {each.scope for each in interests} - insisting
    for kind in WORKLOADS:
        yield from ((KindKey(kind.group, kind.kind, scope), Need.INSIST) for scope in insisting)
        yield from ((key, Need.REQUIRE) for key in (snapshot.keys_for(kind, others) if others else ()))
    yield from _find_kinds_between(interests, insisting, snapshot)


def _find_kinds_between(
    interests: Collection[Interest], insisting: set[str], snapshot: Snapshot
) -> Iterator[tuple[KindKey, Need]]:
    """An owner that is no target may be beneath one. Until that is known, its workloads are undecided."""
    kinds = defaultdict(set)
    for each in interests:
        kinds[each.group, each.scope].add(each.kind)
    graph = snapshot.graph
    for owner in graph.owners.values() if kinds else ():
        scopes = [scope for scope in {"", owner.namespace} if (owner.group, scope) in kinds]
        workloads = list(graph.workloads(owner)) if scopes and not graph.is_target(owner.uid) else []
        for scope in scopes if workloads else ():
            key = KindKey(owner.group, owner.kind, scope if scope in insisting else owner.namespace)
            # A Role may be limited to the targets' names, and a kind seldom owns its like.
            is_excused = snapshot.is_forbidden(key) and kinds[owner.group, scope] == {owner.kind}
            could_hold_back = not is_excused and any(each.holds_back for each in workloads)
            if could_hold_back or snapshot.status(key).state is FeedState.UNREAD:
                yield key, Need.INSIST if scope in insisting else Need.REQUIRE
            else:
                yield key, Need.CONSULT


def is_required(key: KindKey, need: Need, snapshot: Snapshot) -> bool:
    return need is Need.INSIST or (need is Need.REQUIRE and not snapshot.is_forbidden(key))
