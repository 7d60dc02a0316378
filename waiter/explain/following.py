"""For `waiter why --follow`: one change of a release as a feed, which is pending until its hooks have run."""

import time
from collections.abc import Callable

from waiter.base.timing import BETWEEN_HOOKS, HELMS_OWN_WAIT
from waiter.engine.model import Feed, Observation, Reading, Subject
from waiter.explain.hooks import Hook, Hooks
from waiter.explain.state import if_readable
from waiter.helm.record import Record
from waiter.helm.records import Records
from waiter.rules.verdict import State, Verdict

LOG_LINES = 2000


class FollowFeed(Feed):
    def __init__(
        self, release: Subject, hooks: Hooks, records: Records, relay: Callable[[str], None], patience: float
    ) -> None:
        """`patience` is how long it may take for anything to begin."""
        self.subjects = [release]
        self._hooks = hooks
        self._records = records
        self._relay = relay
        self._quiet_until = time.monotonic() + patience
        self._helm_works_until = 0.0
        """A Helm that was killed leaves its record at work for ever."""
        self._old: set[str] | None = None
        """The hooks that had ended before this began."""
        self._relayed: dict[str, str] = {}
        """The last line of each hook's log."""
        self.revision: int | None = None
        """The one to follow, where records can be read. A rollback may come after it."""
        self.record: Record | None = None
        self.followed: dict[str, Hook] = {}

    def read(self, since: float) -> Reading:
        record = self._record()
        live = [each for each in self._hooks.list_for(self._records.release, record) if each.uid]
        if self._old is None:
            self._old = {each.uid for each in live if not each.is_active}
        new = [each for each in live if each.uid not in self._old]
        self.followed |= {each.name: each for each in new}
        state, reason = self._progress(record, new)
        return Reading([Observation(self.subjects[0], Verdict(state, reason))])

    def _record(self) -> Record | None:
        latest = if_readable(lambda: self._records.open(None))
        if self.revision is None:
            self.revision = (latest.revision + (not latest.is_at_work)) if latest else 1
        if not latest or latest.revision < self.revision:
            return latest if latest and latest.is_at_work else None  # an uninstall makes no revision
        record = latest if latest.revision == self.revision else self._records.open(self.revision) or latest
        self.record = record
        return record

    def _progress(self, record: Record | None, new: list[Hook]) -> tuple[State, str]:
        now = time.monotonic()
        last = next(reversed(self.followed.values()), None)
        if any(each.is_active or each.uid not in self._relayed for each in new):
            # Helm removes the hooks of one event only once all have passed, so until then another may come.
            self._quiet_until = now + HELMS_OWN_WAIT
            self._relayed = {each.uid: "" for each in new} | self._relayed
        self._note_those_gone(new)
        if new or not (record and self._helm_works_until):
            self._helm_works_until = now + HELMS_OWN_WAIT if record else 0.0
        if active := next((each for each in reversed(new) if each.is_active), None):
            return State.PENDING, self._relay_from(active)
        has_failed = any(each.state == "failed" for each in new)
        is_at_work = bool(record and record.is_at_work)
        is_quiet = now >= max(self._quiet_until, self._helm_works_until if is_at_work else 0)
        if has_failed or (self.record and not is_at_work) or is_quiet:
            return State.READY, "its hooks have ended" if last or self.record else "no hook has begun"
        return State.PENDING, "waiting for the next hook" if last else "waiting for a hook to begin"

    def _note_those_gone(self, new: list[Hook]) -> None:
        for name, hook in self.followed.items():
            if hook.uid and not any(each.name == name for each in new):
                state = "gone" if hook.is_active else hook.state
                said = ["Helm has removed it, as it does when a hook passes"] if hook.is_active else hook.said
                self.followed[name] = hook._replace(state=state, said=said, uid="")
                if not hook.comes_first:
                    self._quiet_until = time.monotonic() + BETWEEN_HOOKS

    def _relay_from(self, hook: Hook) -> str:
        if hook.state != "running":
            return "; ".join([f"stage {hook.stage} is {hook.state}", *hook.said[-1:]])
        lines = hook.said
        seen = [index for index, line in enumerate(lines) if line == self._relayed.get(hook.uid)]
        for line in lines[seen[-1] + 1 if seen else 0 :]:
            self._relay(line)
            self._relayed[hook.uid] = line
        return f"stage {hook.stage} is running"
