"""Runs feeds in threads under the one deadline.

Only the main thread decides, and it never does I/O on the network, so no call can outlast the deadline. A thread that
is stuck is abandoned.
"""

import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeVar

from waiter.base.errors import InputError
from waiter.engine.ledger import Ledger, Problem, Step, Terms
from waiter.engine.model import End, Feed, Outcome, Reading, Sighting, Subject
from waiter.kube.errors import ApiError
from waiter.kube.retry import Pauses
from waiter.rules.verdict import State, Verdict

T = TypeVar("T")
Inbox = queue.SimpleQueue[Callable[[], object] | int]
"""Work for the main thread, or the number of a signal."""

PROGRESS_EVERY = 15.0
ONE_LOOK = 10.0
"""How long each look may take under a timeout of 0."""
LOCAL_READ = 0.2
LAST_LOOK = 3.0
"""This long before the deadline, what is not ready is read again, in case its watch has died unnoticed."""
SHARED_FOR = 0.25
"""Feeds may share each other's discovery answers up to this age."""


class Observer(Protocol):
    def changed(self, lines: list[Sighting]) -> None: ...
    def troubled(self, subjects: Sequence[Subject], message: str) -> None: ...
    def progress(self, lines: list[Sighting], left: float) -> None: ...


class UnfinishedError(Exception):
    """The wait ended while its plan was still being gathered."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Session:
    def __init__(self, started: float, inbox: Inbox, observer: Observer) -> None:
        self.started, self.inbox, self.observer = started, inbox, observer
        self.timeout = math.inf
        self.waiting_for: Callable[[], str] = lambda: "its source"
        self.clock_offset: Callable[[], float | None] = lambda: None
        self.before_restart: Callable[[], None] = lambda: None

    def run(self, feeds: Sequence[Feed], stable_for: float = 0.0) -> Outcome:
        return _Run(self, feeds, stable_for).finish()

    def fetch(self, subject: Subject, attempt: Callable[[], T | None], *, hint: str = "", repeatable: bool = True) -> T:
        """Call `attempt` until it gives something, under the deadline and the rules of any other target."""
        found: list[T] = []
        outcome = _Run(self, [_Fetch(subject, attempt, hint, found)], quiet=True, repeatable=repeatable).finish()
        if outcome.end is not End.READY:
            raise UnfinishedError(outcome)
        return found[0]


@dataclass
class _Fetch(Generic[T]):
    subject: Subject
    attempt: Callable[[], T | None]
    hint: str
    found: list[T]

    @property
    def subjects(self) -> list[Subject]:
        return [self.subject]

    def read(self, since: float) -> Reading:
        if not self.found and (value := self.attempt()) is not None:
            self.found.append(value)
        verdict = (
            Verdict(State.READY, "it was read")
            if self.found
            else Verdict(State.PENDING, "it does not exist yet", hint=self.hint)
        )
        return Reading([Sighting(self.subject, verdict)])


class _Run:
    def __init__(
        self,
        session: Session,
        feeds: Sequence[Feed],
        stable_for: float = 0.0,
        *,
        quiet: bool = False,
        repeatable: bool = True,
    ) -> None:
        self._session, self._feeds, self._quiet, self._repeatable = session, feeds, quiet, repeatable
        now = time.monotonic()
        terms = Terms(session.timeout, stable_for, session.clock_offset)
        self._ledger = Ledger(len(feeds), terms, now)
        self._followers: dict[int, object] = {}
        self._over = False

    def finish(self) -> Outcome:
        session, ledger = self._session, self._ledger
        now = time.monotonic()
        deadline = session.started + session.timeout if session.timeout else now + ONE_LOOK
        if not self._repeatable:  # a timeout that start-up has used up still gets a report that names the targets
            deadline = max(deadline, now + LOCAL_READ)
        next_progress = now + PROGRESS_EVERY
        last_look = deadline - min(LAST_LOOK, session.timeout / 3)
        if session.timeout < LAST_LOOK or not self._repeatable or last_look < now:
            last_look = math.inf
        ledger.to_restart += range(len(self._feeds))
        confirming, signal = None, 0
        try:
            while True:
                now = time.monotonic()
                end = End.SIGNALLED if signal else ledger.decide(now)
                self._tell_news()
                if end or now >= deadline:
                    end = end or ledger.at_deadline()
                    return Outcome(end, self._lines(now, end), now - session.started, signal)
                if now >= last_look:
                    session.before_restart()
                    ledger.look_again(now)
                    last_look = math.inf
                self._start_followers()
                if ledger.confirmation and ledger.confirmation is not confirming:
                    confirming = ledger.confirmation
                    for index in range(len(self._feeds)):
                        _spawn(self._confirm, index, confirming.number, now)
                if now >= next_progress:
                    session.observer.progress(self._lines(now, None), deadline - now)
                    next_progress += PROGRESS_EVERY
                signal = self._take_mail(min(deadline, last_look, next_progress, ledger.due))
        finally:
            self._over = True

    def _lines(self, now: float, end: End | None) -> list[Sighting]:
        return list(self._ledger.lines(now, end, self._session.waiting_for(), self._feeds))

    def _tell_news(self) -> None:
        news, self._ledger.news = self._ledger.news, []
        if news := [line for line in news if not self._quiet or line.verdict.state is not State.READY]:
            self._session.observer.changed(news)

    def _start_followers(self) -> None:
        indexes, self._ledger.to_restart = self._ledger.to_restart, []
        if any(index in self._followers for index in indexes):
            self._session.before_restart()
        for index in indexes:
            self._followers[index] = token = object()
            _spawn(self._follow, index, token)

    def _take_mail(self, until: float) -> int:
        """Wait for news, then take all that has come, so that no decision rests on half of it. Return any signal."""
        inbox = self._session.inbox
        with suppress(queue.Empty):
            mail = inbox.get(timeout=max(until - time.monotonic(), 0))
            for _ in range(inbox.qsize()):
                if isinstance(mail, int):
                    break
                mail()
                mail = inbox.get_nowait()
            if isinstance(mail, int):
                return mail
            mail()
        return 0

    def _post(self, index: int, wanted: Callable[[], bool], action: Callable[..., object], *news: object) -> None:
        """Have the main thread act on a feed's news, unless its sender has been replaced by then."""
        self._session.inbox.put(lambda: wanted() and action(index, *news, time.monotonic()))

    def _follow(self, index: int, token: object) -> None:
        def wanted() -> bool:
            return not self._over and self._followers[index] is token

        post, pauses = partial(self._post, index, wanted), Pauses()
        while wanted():
            step, began, retry_after = Step.READ, time.monotonic(), 0.0
            try:
                seen, follow = self._feeds[index].read(began - SHARED_FOR)
                post(self._ledger.read, seen)
                del seen
                step = Step.WATCH
                for change in follow() if follow else ():
                    if not wanted():
                        return
                    post(self._ledger.changed, change)
            except Exception as error:
                post(partial(self._fail, step), error)
                retry_after = getattr(error, "retry_after", 0.0)
                if not self._repeatable:
                    return
            if step is Step.WATCH and time.monotonic() - began > 5:
                pauses.reset()
            pauses.sleep(retry_after)

    def _confirm(self, index: int, number: int, since: float) -> None:
        def wanted() -> bool:
            confirmation = self._ledger.confirmation
            return not self._over and confirmation is not None and confirmation.number == number

        post, pauses = partial(self._post, index, wanted), Pauses()
        while wanted():
            try:
                post(self._ledger.confirmed, number, self._feeds[index].read(since).seen)
                return
            except Exception as error:
                post(partial(self._fail, Step.CONFIRM), error)
                pauses.sleep(getattr(error, "retry_after", 0.0))

    def _fail(self, step: Step, index: int, error: Exception, now: float) -> None:
        if isinstance(error, InputError) or not self._repeatable:
            raise error
        if isinstance(error, ApiError):
            problem = Problem(step, str(error), error.hint, error.refused)
        else:  # its text might quote a Secret
            problem = Problem(step, f"the server's answer could not be handled ({type(error).__name__})")
        if self._ledger.troubled(index, problem, now):
            self._session.observer.troubled(self._feeds[index].subjects, problem.message)


def _spawn(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
