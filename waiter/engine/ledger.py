"""The state of a wait, and the decision that it is over. It is told the time, and does no I/O."""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from waiter.base.durations import format_duration
from waiter.engine.confirmation import Confirmation
from waiter.engine.model import Change, End, Feed, Sighting, Subject
from waiter.readiness.freshness import History, believe
from waiter.rules.verdict import State, Verdict

REFUSAL_GRACE = 15.0
"""How long access may be refused, since a new RoleBinding takes a moment to count."""
SUMMARY_GRACE = 0.5
"""How long a failure waits for the first news of the other targets."""


class Step(Enum):
    READ = auto()
    WATCH = auto()
    CONFIRM = auto()


class Problem(NamedTuple):
    step: Step
    message: str
    hint: str = ""
    refused: bool = False


@dataclass(frozen=True)
class Terms:
    timeout: float
    stable_for: float = 0.0
    clock_offset: Callable[[], float | None] = lambda: None
    """The cluster's time minus the ledger's time."""


@dataclass(slots=True)
class _Entry:
    subject: Subject
    verdict: Verdict
    identity: Hashable
    history: History
    since: float


@dataclass
class _Feed:
    entries: dict[Hashable, _Entry] | None = None
    problems: dict[Step, tuple[Problem, float]] = field(default_factory=dict)


class Ledger:
    def __init__(self, feeds: int, terms: Terms, now: float) -> None:
        self._feeds = [_Feed() for _ in range(feeds)]
        self._terms, self._began = terms, now
        self._unheard = set(range(len(self._feeds)))
        self._blind = set(self._unheard)  # feeds whose entries are missing or known to be out of date
        self._pending: set[tuple[int, Hashable]] = set()
        self._failed: set[tuple[int, Hashable]] = set()
        self._timers: list[tuple[float, int, int, Hashable, _Entry, Verdict]] = []
        self._numbers = itertools.count()
        self._ready_since: float | None = None
        self._failed_since = math.inf
        self._just_read = self._refused = False
        self.confirmation: Confirmation | None = None
        self.news: list[Sighting] = []
        """Changes of verdict, for the caller to take."""
        self.to_restart: list[int] = []
        """Feeds whose watch is dead, for the caller to take."""

    def read(self, feed: int, seen: Sequence[Sighting], now: float) -> None:
        state = self._feeds[feed]
        before, state.entries = state.entries, state.entries or {}
        identities = {each.slot: each.identity for each in seen}
        if before is not None and identities != {slot: entry.identity for slot, entry in before.items()}:
            self._break()  # it changed unseen, so it may have been unready in between
        self.changed(
            feed, Change(seen, [slot for slot in state.entries if slot not in identities]), now, watching=False
        )
        state.problems = {step: kept for step, kept in state.problems.items() if step is Step.WATCH and kept[0].refused}
        self._unheard.discard(feed)
        self._blind.discard(feed)
        self._just_read = True

    def changed(self, feed: int, change: Change, now: float, *, watching: bool = True) -> None:
        state = self._feeds[feed]
        assert state.entries is not None
        if watching:
            state.problems.pop(Step.WATCH, None)
        for slot in change.gone:
            state.entries.pop(slot, None)
            self._file(feed, slot, None)
        for sighting in change.seen:
            self._record(feed, state.entries, sighting, now)
        self._just_read = self._just_read and not (change.seen or change.gone)

    def confirmed(self, feed: int, number: int, seen: Sequence[Sighting], now: float) -> None:
        self._feeds[feed].problems.pop(Step.CONFIRM, None)
        if self.confirmation and self.confirmation.number == number:
            self.confirmation.read(feed, seen, now)

    def troubled(self, feed: int, problem: Problem, now: float) -> bool:
        """Return whether this is news."""
        problems = self._feeds[feed].problems
        before, since = problems.get(problem.step, (None, now))
        since = since if before and before.refused == problem.refused else now
        problems[problem.step] = problem, since
        self._refused |= problem.refused and now - since >= REFUSAL_GRACE
        self._unheard.discard(feed)
        if problem.step is Step.READ:
            self._blind.add(feed)
            self._break()
        return problem != before

    def decide(self, now: float) -> End | None:
        """Call after each batch of news, and at `due`."""
        self._run_timers(now)
        just_read, self._just_read = self._just_read, False
        self._failed_since = min(self._failed_since, now) if self._failed else math.inf
        if self._failed and (not self._unheard or now >= self._failed_since + SUMMARY_GRACE):
            return End.FAILED
        if self._refused:
            return End.REFUSED
        looks_once = self._terms.timeout == 0
        if self._blind or self._pending or self._failed:
            return self.at_deadline() if looks_once and not self._unheard else None
        if self._ready_since is None:
            self._ready_since = now
        if now < self._ready_since + self._terms.stable_for:
            return End.NOT_READY if looks_once else None
        # A single list is a fresh read of everything at one moment, and so its own confirmation.
        is_enough = just_read and len(self._feeds) == 1 and not self._terms.stable_for
        return End.READY if is_enough else self._confirm(now)

    def _confirm(self, now: float) -> End | None:
        if self.confirmation is None:
            identities = [
                {slot: entry.identity for slot, entry in (each.entries or {}).items()} for each in self._feeds
            ]
            self.confirmation = Confirmation(next(self._numbers), list(identities))
        if self.confirmation.complete:
            return End.READY
        for feed in self.confirmation.lagging(now):
            self.troubled(feed, Problem(Step.READ, "its watch had fallen behind, so it is being read again"), now)
            self.to_restart.append(feed)
        return None

    def at_deadline(self) -> End:
        refused = any(problem.refused for each in self._feeds for problem, _ in each.problems.values())
        return End.FAILED if self._failed else End.REFUSED if refused else End.NOT_READY

    @property
    def due(self) -> float:
        """When `decide` may have a new answer without any news."""
        times = [self._timers[0][0] if self._timers else math.inf, self._failed_since + SUMMARY_GRACE]
        if self.confirmation:
            times.append(self.confirmation.due)
        elif self._ready_since is not None:
            times.append(self._ready_since + self._terms.stable_for)
        return min(times)

    def look_again(self, now: float) -> None:
        """Give up on whatever is being waited on, which may be a dead connection, and ask afresh."""
        self.to_restart += self._blind | {feed for feed, _ in self._pending}
        if self.confirmation:
            self.confirmation = None
            self._confirm(now)

    def _break(self) -> None:
        self._ready_since = self.confirmation = None

    def _record(self, feed: int, entries: dict[Hashable, _Entry], sighting: Sighting, now: float) -> None:
        old, timing = entries.get(sighting.slot), sighting.verdict.timing
        same = old is not None and old.subject.uid == sighting.subject.uid
        history = History.after(old.history if old and same else None, timing, now)
        verdict, later = believe(sighting.verdict, history.status_came_last)
        due = history.due(self._terms.timeout, self._terms.clock_offset())
        if later and due <= now:
            verdict, later = later, None
        entry = entries[sighting.slot] = _Entry(sighting.subject, verdict, sighting.identity, history, now)
        if old and (old.verdict.state, old.verdict.reason) == (verdict.state, verdict.reason):
            entry.since = old.since
        else:
            self.news.append(Sighting(entry.subject, verdict))
        if later:
            heapq.heappush(self._timers, (due, next(self._numbers), feed, sighting.slot, entry, later))
        self._file(feed, sighting.slot, entry)

    def _file(self, feed: int, slot: Hashable, entry: _Entry | None) -> None:
        self._pending.discard((feed, slot))
        self._failed.discard((feed, slot))
        if entry and entry.verdict.state is not State.READY:
            (self._failed if entry.verdict.state is State.FAILED else self._pending).add((feed, slot))
            self._break()
        elif self.confirmation:
            self.confirmation.shown(feed, slot, entry.identity if entry else None)

    def _run_timers(self, now: float) -> None:
        while self._timers and self._timers[0][0] <= now:
            _, _, feed, slot, entry, verdict = heapq.heappop(self._timers)
            # A blind feed gets its timers back with its next reading.
            if feed not in self._blind and (self._feeds[feed].entries or {}).get(slot) is entry:
                entry.verdict, entry.since, self._just_read = verdict, now, False
                self.news.append(Sighting(entry.subject, verdict))
                self._file(feed, slot, entry)

    def lines(self, now: float, end: End | None, waiting_for: str, sources: Sequence[Feed]) -> Iterator[Sighting]:
        """The state of every target. Unless the wait ended well, nothing that is in doubt is called ready."""
        for feed, source in zip(self._feeds, sources, strict=True):
            problem, since = max(feed.problems.values(), key=lambda each: each[0].refused, default=(None, self._began))
            if feed.entries is None:
                reason, hint = (problem.message, problem.hint) if problem else (f"no answer yet from {waiting_for}", "")
                yield from (
                    Sighting(each, Verdict(State.PENDING, reason, hint=hint), lasted=now - since)
                    for each in source.subjects
                )
            for entry in (feed.entries or {}).values():
                verdict, began = entry.verdict, entry.since
                in_doubt = end is not End.READY and verdict.state is not State.FAILED
                if in_doubt and problem:
                    reason = f"{problem.message}; last seen {verdict.state}: {verdict.reason}"
                    verdict, began = replace(verdict, state=State.PENDING, reason=reason, hint=problem.hint), since
                elif in_doubt and self._ready_since is not None:
                    reason = f"{verdict.reason}; {self._doubt(now, waiting_for)}"
                    verdict = replace(verdict, state=State.PENDING, reason=reason)
                yield Sighting(entry.subject, verdict, lasted=now - began)

    def _doubt(self, now: float, waiting_for: str) -> str:
        if self.confirmation or self._ready_since is None:
            return f"but {waiting_for} has not confirmed that"
        held, wanted = format_duration(now - self._ready_since), format_duration(self._terms.stable_for)
        return f"but all has been ready for only {held} of the {wanted} that it must be stable for"
