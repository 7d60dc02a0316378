"""The latest Warning Events of the objects that a summary shows."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from waiter.base.fields import Json, clip, text
from waiter.engine.model import Subject
from waiter.kube.client import Client
from waiter.kube.collection import Collection
from waiter.resources.types import EVENT

BUDGET = 0.4
"""All the time that they get, since the deadline may have passed."""


def warnings(client: Client, subjects: Iterable[Subject]) -> dict[str, tuple[str, ...]]:
    """By uid. Events are a courtesy: those that are refused or slow are left out."""
    found = {}

    def fetch(subject: Subject) -> None:
        about = f"involvedObject.uid={subject.uid},type=Warning"
        with suppress(Exception):
            events = [
                item.obj
                for item in Collection(client, EVENT, subject.namespace or "default", field_selector=about).list()
            ]
            said = (
                f"{text(event, 'reason')}: {clip(text(event, 'message'), 500)}"
                for event in sorted(events, key=_time, reverse=True)
            )
            found[subject.uid] = tuple(dict.fromkeys(said))[:3]

    until = time.monotonic() + BUDGET
    threads = [threading.Thread(target=fetch, args=(subject,), daemon=True) for subject in subjects if subject.uid]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(until - time.monotonic(), 0))
    return dict(found)


def _time(event: Json) -> str:
    times = text(event, "series", "lastObservedTime"), text(event, "lastTimestamp"), text(event, "eventTime")
    return max(times) or text(event, "metadata", "creationTimestamp")
