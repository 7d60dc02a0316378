"""For `preexisting`: whether an object was unready when the release began, by the server's history of it."""

import time
from collections.abc import Callable
from contextlib import suppress

from waiter.base.fields import text
from waiter.base.timing import HISTORY_LASTS
from waiter.feeds.history import Histories
from waiter.kube.client import Client
from waiter.kube.collection import Item, View
from waiter.kube.errors import ApiError
from waiter.readiness.unready_since import last_written, only_omits, unready_by
from waiter.resources.model import Resource
from waiter.rules.verdict import Rule, State, Verdict

Judge = Callable[[Item], Verdict]


class FaultDates:
    def __init__(self, client: Client, histories: Histories, began: float) -> None:
        self._client, self._histories, self._began = client, histories, began
        self._known: dict[tuple[str, int], bool] = {}
        """By UID and by who asks. What was so when the release began stays so."""

    def is_old(self, resource: Resource, view: View, item: Item, asker: int, judge: Judge, until: float) -> bool:
        """With no answer by the monotonic time `until`, it is not."""
        key = text(item.obj, "metadata", "uid"), asker
        if key not in self._known:
            with suppress(ApiError):
                self._known[key] = self._was_unready(resource, view, item, judge, until)
        return self._known.get(key, False)

    def _was_unready(self, resource: Resource, view: View, item: Item, judge: Judge, until: float) -> bool:
        """Go back through its unready versions, until one of them is known to be from before the release."""
        verdict = judge(item)
        while verdict.state is not State.READY and verdict.rule is not Rule.DELETION and time.monotonic() < until:
            if unready_by(item.obj, verdict) < self._began:
                return True
            if not (earlier := self._histories.before(resource, item.obj, view)):
                return last_written(item.obj, verdict) < self._began and self._is_from_before(resource, item)
            has_moved_its_time = not only_omits(earlier.obj.get("status"), item.obj.get("status"))
            if has_moved_its_time and last_written(item.obj, verdict) < self._began:
                return True
            item, verdict = earlier, judge(earlier)
        return False

    def _is_from_before(self, resource: Resource, oldest: Item) -> bool:
        if self._histories.has_expired(resource, oldest.obj) and self._client.clock_offset is not None:
            return time.monotonic() + self._client.clock_offset - HISTORY_LASTS < self._began
        return False
