"""Whether the operator of a target can act. Time counts towards `settle` only while it can."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from waiter.base.timing import LEASE_LIVE_BEFORE, LEASES_JUDGED_EVERY, LONG_AGO
from waiter.engine.model import Lease, Link, Node, Observation, Subject
from waiter.owners.feeds import Feeds, KindFeed
from waiter.owners.graph import Graph
from waiter.resources.marks import Mark
from waiter.resources.workloads import CONTROLLERS, LEASE
from waiter.rules.holds import Hold, Why
from waiter.rules.verdict import Verdict

_SETTLING = (Why.UNPROVEN, Why.SILENT, Why.WORKLOADS_MAY_COME, Why.WORKLOAD_HAS_GONE)


class _Question(NamedTuple):
    """All that the answer depends on, which many targets share."""

    release: Mark | None
    domain: str
    namespace: str
    written: float


class _Answer(NamedTuple):
    is_known: bool
    obstacle: str = ""
    holders: frozenset[str] = frozenset()


class _Seen(NamedTuple):
    subject: Subject
    lease: Lease
    renewed: float
    """By the cluster's clock if the waiter saw the renewal, since the operator's own may be wrong."""


class Operators:
    def __init__(self, graph: Graph, feeds: Feeds, link: Link) -> None:
        self._graph = graph
        self._feeds = feeds
        self._link = link
        self._leases: dict[str, _Seen] = {}
        self._of_releases: defaultdict[Mark | None, set[str]] = defaultdict(set)
        """The Leases that a pod of each release has been seen to hold."""
        self._answers: dict[_Question, _Answer] = {}
        self._asked: dict[str, _Question] = {}
        """By the UID of the target."""
        self._written: dict[tuple[str, int], float] = {}
        """By UID and spec. A new label moves the object's own time, and must restart nothing."""
        self._began: float | None = None
        self.due = math.inf

    def note(self, uid: str, node: Node | None, now: float) -> None:
        before = self._leases.pop(uid, None)
        if not node or not node.lease:
            return
        renewed = before.renewed if before else node.lease.renewed
        if before and node.lease.renewed > before.lease.renewed:
            renewed = self._by_the_cluster(now)
        self._leases[uid] = _Seen(node.subject, node.lease, renewed)

    def judge(self, target: Observation, verdict: Verdict, now: float) -> Verdict:
        self._began = began = self._began or self._by_the_cluster(now)
        settling = [hold for hold in verdict.holds if _is_settling(hold, began)]
        self._asked.pop(target.subject.uid, None)
        if not settling or not target.node:
            return verdict
        domain = ".".join(target.subject.group.split(".")[-2:])
        written = self._written.setdefault((target.subject.uid, target.spec), target.written or began)
        question = _Question(target.node.release, domain, target.subject.namespace, written)
        self._asked[target.subject.uid] = question
        if question not in self._answers:
            self._answers[question] = self._answer(question, now)
        self.due = min(self.due, now + LEASES_JUDGED_EVERY)
        answer = self._answers[question]
        return replace(
            verdict, holds=tuple(_given(hold, answer) if hold in settling else hold for hold in verdict.holds)
        )

    def review(self, now: float) -> list[str]:
        """Return the targets whose answer has changed."""
        before = self._answers
        self._answers = {question: self._answer(question, now) for question in set(self._asked.values())}
        self.due = now + LEASES_JUDGED_EVERY if self._answers else math.inf
        return [uid for uid, question in self._asked.items() if self._answers[question] != before.get(question)]

    def _answer(self, question: _Question, now: float) -> _Answer:
        release = question.release
        places = {question.namespace, self._feeds.reach.namespace, release.namespace if release else ""} - {""}
        of_leases = self._feeds.within_reach(LEASE, {"", *places})
        of_workloads = [feed for kind in CONTROLLERS if release for feed in self._feeds.within_reach(kind, places)]
        if not all(feed.is_answered for feed in (*of_leases, *of_workloads)):
            return _Answer(is_known=False)
        workloads = self._graph.workloads_of_release(release) if release else []
        leases = self._leases_of(question, workloads, now)
        obstacles = [*self._rolling_out(workloads), *self._silent(leases, of_leases, question.written, now)]
        return _Answer(True, min(obstacles, default=""), frozenset(each.lease.holder for each in leases))

    def _rolling_out(self, workloads: list[Node]) -> Iterator[str]:
        if any(_is_pod_of(self._feeds.reach.own_pod, each, ends="$") for each in workloads):
            return  # as an init container, the waiter is itself what the rollout waits for
        for workload in (each.workload for each in workloads if each.workload and each.workload.holds_back):
            yield f"the release's {workload.name} is rolling out"

    def _leases_of(self, question: _Question, workloads: list[Node], now: float) -> list[_Seen]:
        held = self._of_releases[question.release]
        held |= {uid for uid, seen in self._leases.items() if any(_is_pod_of(seen.lease.holder, w) for w in workloads)}
        fitting = [seen for uid, seen in self._leases.items() if uid in held or question.domain in seen.subject.name]
        earliest = max(question.written - LEASE_LIVE_BEFORE, self._by_the_cluster(now) - LONG_AGO)
        return [each for each in fitting if each.renewed >= earliest and not _is_left_behind(each, fitting)]

    def _silent(self, leases: list[_Seen], feeds: list[KindFeed], written: float, now: float) -> Iterator[str]:
        for subject, lease, renewed in leases:
            own = [feed for feed in feeds if feed.kind.namespace in ("", subject.namespace) and not feed.is_troubled]
            if not own:
                continue
            known_until = self._by_the_cluster(max(now if feed.is_watching else feed.read_at for feed in own))
            # The cluster's time is known only to the second.
            if renewed + 1 < written or renewed + lease.duration + 1 < known_until:
                yield f"its operator is not renewing the Lease {subject.path}"

    def _by_the_cluster(self, now: float) -> float:
        return now + (self._link.clock_offset or 0.0)


def _is_left_behind(seen: _Seen, leases: list[_Seen]) -> bool:
    """A new version of an operator may take a Lease of another name."""
    return any(other is not seen and other.lease.created > seen.renewed for other in leases)


def _is_settling(hold: Hold, began: float) -> bool:
    is_long_over = hold.over_at is not None and hold.over_at <= began
    return hold.why in _SETTLING and 0 < hold.lasts < math.inf and not is_long_over


def _given(hold: Hold, answer: _Answer) -> Hold:
    hold = hold._replace(restarts_with=(hold.restarts_with, answer))
    if answer.is_known and not answer.obstacle:
        return hold
    reason = f"{hold.reason}, which does not start while {answer.obstacle}" if answer.obstacle else hold.reason
    return hold._replace(reason=reason, lasts=math.inf, over_at=None, least=None)


def _is_pod_of(name: str, workload: Node, ends: str = "(?![a-z0-9])") -> bool:
    """By the names that controllers give their pods. A Lease's holder is often that name and a suffix."""
    own = r"[0-9]+" if workload.subject.kind == "StatefulSet" else r"([a-z0-9]{1,10}-)?[a-z0-9]{5}"
    return bool(re.match(f"{re.escape(workload.subject.name)}-{own}{ends}", name))
