"""The latest Warning Events of the objects that a summary shows. Those that are refused or slow are left out."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice

from waiter.base.fields import Json, text, timestamp
from waiter.beneath.nodes import describe_event, time_of_event
from waiter.engine.model import Sighting, Subject
from waiter.kube.client import Client
from waiter.kube.collection import Collection
from waiter.resources.builtin import BUILT_IN_GROUPS, EVENT

BUDGET = 0.3
"""The most time that they get after a failure."""
MOST_NAMESPACES, MOST_EACH = 20, 3


def of_unready(client: Client, subjects: Iterable[Subject], left: float) -> dict[str, tuple[str, ...]]:
    """By UID, within the time that is `left`."""
    queries = [(_home(each), f"involvedObject.uid={each.uid},type=Warning") for each in subjects if each.uid]
    return _by_uid(_fetch(client, queries, min(BUDGET, left)))


def since_the_spec(client: Client, lines: Sequence[Sighting], budget: float) -> dict[str, tuple[str, ...]]:
    """By UID, for custom resources that pass. Some operators reject a spec only with an Event."""
    custom = [line for line in lines if line.subject.group not in BUILT_IN_GROUPS and line.written is not None]
    written = {line.subject.uid: line.written or 0.0 for line in custom}
    namespaces = islice(dict.fromkeys(_home(line.subject) for line in custom), MOST_NAMESPACES)
    events = _fetch(client, [(namespace, "type=Warning") for namespace in namespaces], budget)
    return _by_uid(
        event
        for event in events
        if _about(event) in written and (timestamp(time_of_event(event)) or 0.0) >= written[_about(event)]
    )


def _home(subject: Subject) -> str:
    """Events about a cluster-scoped object are kept in `default`."""
    return subject.namespace or "default"


def _about(event: Json) -> str:
    return text(event, "involvedObject", "uid")


def _fetch(client: Client, queries: Iterable[tuple[str, str]], budget: float) -> list[Json]:
    found: list[Json] = []

    def fetch(namespace: str, fields: str) -> None:
        with suppress(Exception):
            for item in Collection(client, EVENT, namespace, field_selector=fields).list():
                found.append(item.obj)

    until = time.monotonic() + budget
    threads = [threading.Thread(target=fetch, args=query, daemon=True) for query in queries]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(until - time.monotonic(), 0))
    return found.copy()


def _by_uid(events: Iterable[Json]) -> dict[str, tuple[str, ...]]:
    said = defaultdict(list)
    for event in sorted(events, key=time_of_event, reverse=True):
        said[_about(event)].append(describe_event(event))
    return {uid: tuple(dict.fromkeys(each))[:MOST_EACH] for uid, each in said.items()}
