"""Keeps up with what is beneath the unready targets, in the background, so that the causes are at hand at the end."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from waiter.base.errors import as_a_bug
from waiter.base.fields import text
from waiter.diagnosis.nodes import Node, describe_event, node_of, time_of_event
from waiter.diagnosis.tree import Tree
from waiter.engine.crew import Pool, Seats
from waiter.engine.model import Cause, Sighting, Subject
from waiter.kube.client import Client
from waiter.kube.collection import Collection, Item
from waiter.kube.discovery import Discovery
from waiter.kube.errors import ApiError
from waiter.resources.beneath import CLAIM, FOLLOWED
from waiter.resources.builtin import BUILT_IN_GROUPS, EVENT
from waiter.resources.model import Resource
from waiter.rules.verdict import State

MOST_NAMESPACES, MOST_RELATIVES, READERS, WATCHES = 20, 16, 4, 32
PACE = 1.0
"""How long an object is unready before it is looked into, and the least time between two conclusions."""
LISTED_EVERY = 15.0
"""For what cannot be watched."""
WATCH_SECONDS = 600

Causes = dict[Subject, tuple[Cause, ...]]


@dataclass
class _Source:
    collection: Collection
    nodes: dict[str, Node] = field(default_factory=dict)
    events: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The time and the text of the latest Warning of each UID."""
    due: float | None = 0.0
    """When to list it. None while it is being listed or watched, and once it is refused."""
    is_known: bool = False

    def take(self, item: Item) -> None:
        if self.collection.resource is EVENT:
            uid, said = text(item.obj, "involvedObject", "uid"), (time_of_event(item.obj), describe_event(item.obj))
            self.events[uid] = max(self.events.get(uid, said), said)
        elif not item.deleted and (node := node_of(item.obj)):
            self.nodes[node.subject.uid] = node
        else:
            self.nodes.pop(text(item.obj, "metadata", "uid"), None)


class Survey:
    def __init__(self, client: Client, discovery: Discovery, tell: Callable[[Causes], None]) -> None:
        """`tell` is called from another thread."""
        self._client, self._discovery, self._tell = client, discovery, tell
        self._roots: dict[str, Subject] = {}
        self._sources: dict[tuple[str, str], _Source] = {}
        self._relatives: dict[str, list[Resource]] = {}
        self._readers, self._watches = Pool(READERS), Seats(WATCHES)
        self._news, self._haste, self._complete = threading.Event(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self.causes: Causes = {}
        self.was_refused, self.bug = False, ""

    def note(self, lines: Iterable[Sighting]) -> None:
        for subject, verdict, *_ in lines:
            if verdict.state is State.READY:
                self._roots.pop(subject.uid, None)
            elif subject.uid and subject.uid not in self._roots and _may_own(subject):
                self._roots[subject.uid] = subject
                self._complete.clear()
                self._news.set()
        if self._roots and self._thread.ident is None:
            self._thread.start()

    def hurry(self) -> None:
        self._haste.set()

    def wait(self, seconds: float) -> None:
        """Until all that is needed has been read once."""
        if self._roots:
            self._complete.wait(max(seconds, 0.0))

    def _run(self) -> None:
        while True:
            self._news.wait(LISTED_EVERY)
            self._haste.wait(PACE)
            self._news.clear()
            try:
                self._conclude(list(self._roots.values()))
            except Exception as error:
                self._note(error)
                self._complete.set()

    def _note(self, error: Exception) -> None:
        """A diagnosis must never end the wait."""
        if not isinstance(error, ApiError):
            self.bug = as_a_bug(error)

    def _conclude(self, roots: list[Subject]) -> None:
        sources = list(self._sources.values())
        was_complete = all(each.is_known for each in sources)
        events = {uid: said for each in sources for uid, (_, said) in list(each.events.items())}
        tree = Tree([node for each in sources for node in list(each.nodes.values())], events)
        self.causes = {root: found for root in roots if (found := tree.causes(root))}
        if was_complete:
            self._tell(self.causes)
        extras = [CLAIM] * (tree.wants_claims or any(each.kind == CLAIM.kind for each in roots)) + [
            EVENT
        ] * tree.wants_events
        for namespace in islice(dict.fromkeys(root.namespace for root in roots), MOST_NAMESPACES):
            for resource in (*FOLLOWED, *extras):
                self._need(resource, namespace)
            for resource in self._relatives_of(
                {(each.api_version, each.kind) for each in roots if each.namespace == namespace}
            ):
                self._need(resource, namespace)
        if was_complete and len(sources) == len(self._sources) and len(roots) == len(self._roots):
            self._complete.set()

    def _relatives_of(self, types: set[tuple[str, str]]) -> list[Resource]:
        groups = sorted({version.rpartition("/")[0] for version, _ in types} - BUILT_IN_GROUPS)[:MOST_RELATIVES]
        for group in groups:
            if group not in self._relatives:
                self._relatives[group] = self._discovery.relatives(group, time.monotonic() - LISTED_EVERY)
        found = (each for group in groups for each in self._relatives[group] if "list" in each.verbs)
        return [each for each in found if (each.api_version, each.kind) not in types and each.namespaced][
            :MOST_RELATIVES
        ]

    def _need(self, resource: Resource, namespace: str) -> None:
        if (key := (resource.name, namespace)) not in self._sources:
            chosen = "type=Warning" if resource is EVENT else ""
            self._sources[key] = _Source(Collection(self._client, resource, namespace, field_selector=chosen))
        source = self._sources[key]
        if source.due is not None and source.due <= time.monotonic():
            source.due = None
            self._readers.submit(partial(self._list, source))

    def _list(self, source: _Source) -> None:
        fresh, due = _Source(source.collection), time.monotonic() + LISTED_EVERY
        try:
            for item in source.collection.list():
                fresh.take(item)
            source.nodes, source.events = fresh.nodes, fresh.events
            if not self._watches.start(partial(self._watch, source)):
                source.due = due
        except Exception as error:
            self._note(error)
            is_refused = isinstance(error, ApiError) and error.status == 403
            self.was_refused |= is_refused and source.collection.resource.group in BUILT_IN_GROUPS
            source.due = None if is_refused else due
        source.is_known = True
        self._news.set()

    def _watch(self, source: _Source) -> None:
        began = time.monotonic()
        try:
            for item in filter(None, source.collection.watch(WATCH_SECONDS)):
                source.take(item)
                self._news.set()
        except Exception as error:
            self._note(error)
        source.due = began + LISTED_EVERY


def _may_own(subject: Subject) -> bool:
    is_custom = subject.api_version.rpartition("/")[0] not in BUILT_IN_GROUPS
    return is_custom or any(each.kind == subject.kind for each in (*FOLLOWED, CLAIM))
