"""For `waiter why --follow`: a release's running hook as a feed, whose rows come from the hook's own log."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from waiter.base.fields import text
from waiter.engine.model import Feed, Reading, Sighting, Subject
from waiter.explain.hooks import Hook
from waiter.helm.record import Record
from waiter.rules.verdict import State, Verdict

LOG_LINES = 2000
_LINE = re.compile(r"\d\d:\d\d:\d\d (\w+): (.+?): (.*)")
_GROUP = re.compile(r"\d+ of kind (\S+)")


class FollowFeed(Feed):
    """It is pending until the hooks have run. The hook's own rows are only shown."""

    def __init__(self, release: Subject, look: Callable[[], tuple[list[Hook], Record | None]]) -> None:
        self.subjects, self._look = [release], look
        self._first_revision: int | None = None
        self._old: set[str] | None = None
        """The hooks that had ended before this began."""
        self._has_begun = False
        self.followed: dict[str, Hook] = {}

    def read(self, since: float) -> Reading:
        hooks, record = self._look()
        revision, is_at_work = (record.revision, record.is_at_work) if record else (0, False)
        if self._old is None:
            self._old, self._first_revision = {each.uid for each in hooks if not each.is_active}, revision
        new = [each for each in hooks if each.uid not in self._old]
        self.followed |= {each.name: each for each in new}
        self._has_begun |= bool(new) or is_at_work or revision != self._first_revision
        if active := next((each for each in reversed(new) if each.is_active), None):
            rows = list(_rows(active.said))
            said = active.state if rows else "; ".join([active.state, *active.said[-1:]])
            return Reading([self._own(State.PENDING, f"stage {active.stage} is {said}"), *rows])
        has_failed = any(each.state == "failed" for each in new)
        if self._has_begun and (has_failed or not is_at_work):
            return Reading([self._own(State.READY, "its hooks have ended")])
        return Reading([self._own(State.PENDING, "waiting for a hook to begin")])

    def _own(self, state: State, reason: str) -> Sighting:
        return Sighting(self.subjects[0], Verdict(state, reason))


def _rows(log: Iterable[str]) -> Iterator[Sighting]:
    verdicts: dict[str, tuple[str, Verdict]] = {}
    causes: dict[str, str] = {}
    for event, name, reason in filter(None, map(_parsed, log)):
        group = _GROUP.match(name)  # many changes at once are logged as one, whose members are not all named
        if event in list(State):
            verdicts[group[1] if group else name] = name, Verdict(State(event), reason, optional=True, excuse="")
        elif event == "cause":
            causes[name] = reason
    for slot, (name, verdict) in verdicts.items():
        if name in causes and verdict.state is not State.READY:
            verdict = replace(verdict, reason=f"{verdict.reason}; cause: {causes[name]}")
        kind, _, path = name.partition(" ")
        yield Sighting(Subject("", kind, name=path), verdict, slot)


def _parsed(line: str) -> tuple[str, ...] | None:
    """In either form of the log."""
    with suppress(ValueError, RecursionError):
        logged = json.loads(line)
        return tuple(text(logged, key) for key in ("event", "object", "reason"))
    found = _LINE.fullmatch(line)
    return found.groups() if found else None
