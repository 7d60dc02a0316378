"""The latest Warning Events of the objects that a summary shows."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from waiter.diagnosis.nodes import describe_event, time_of_event
from waiter.engine.model import Subject
from waiter.kube.client import Client
from waiter.kube.collection import Collection
from waiter.resources.builtin import EVENT

BUDGET = 0.3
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
            said = map(describe_event, sorted(events, key=time_of_event, reverse=True))
            found[subject.uid] = tuple(dict.fromkeys(said))[:3]

    until = time.monotonic() + BUDGET
    threads = [threading.Thread(target=fetch, args=(subject,), daemon=True) for subject in subjects if subject.uid]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(until - time.monotonic(), 0))
    return dict(found)
