"""The feeds of the graph: one for each kind and namespace, whoever asks for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from waiter.base.fields import text
from waiter.beneath.nodes import node_of
from waiter.engine.model import Change, Feed, Reading, Sighting, Subject
from waiter.kube.client import Client
from waiter.kube.collection import WATCH_SECONDS, Collection, Item
from waiter.kube.discovery import Discovery
from waiter.kube.errors import ApiError
from waiter.resources.beneath import FOLLOWED
from waiter.resources.builtin import BUILT_IN, BUILT_IN_GROUPS, EVENT
from waiter.resources.model import Resource
from waiter.resources.types import TypeName
from waiter.rules.verdict import State, Verdict

_ONLY_A_NODE = Verdict(State.READY, "")
DIAGNOSIS_WATCH_SECONDS = 600
"""A dead watch that can only spoil an explanation is not worth a request for each kind every few seconds."""


class Uses(NamedTuple):
    """What the graph is for, beside the diagnosis."""

    verdicts: bool
    rollouts: bool


class GraphFeed(Feed):
    """It is optional, unless `owned` needs it. The main thread keeps the marks."""

    is_beneath = optional = True
    is_answered = was_read = is_refused = is_troubled = False

    @property
    def brings_news(self) -> bool:
        """Whether its latest answer is a reason to go over the graph again."""
        return True


class KindFeed(GraphFeed):
    def __init__(self, client: Client, discovery: Discovery, kind: Subject, uses: Uses) -> None:
        self._client, self._discovery, self.kind, self._uses = client, discovery, kind, uses
        self.subjects = [kind._replace(selection="(owned)")]

    def read(self, since: float) -> Reading:
        name = TypeName(self.kind.kind.lower(), self.kind.group)
        resource = name.pick(BUILT_IN) or self._discovery.resolve(name, since)
        if not resource:
            raise ApiError(f"a workload is owned by a {self.kind.kind}, and that kind is not served")
        if self.kind.namespace and not resource.namespaced:  # nothing in a namespace can own it
            return Reading([])
        chosen = "type=Warning" if resource is EVENT else ""
        collection = Collection(self._client, resource, self.kind.namespace, field_selector=chosen)
        with _advising(resource):
            seen = list(filter(None, map(self._sighting, collection.list())))
        members = {each.slot for each in seen}
        seconds = WATCH_SECONDS if self._uses.verdicts else DIAGNOSIS_WATCH_SECONDS

        def follow(briefly: bool) -> Iterator[Change]:
            with _advising(resource):
                for item in collection.follow(briefly=briefly, seconds=seconds):
                    if item is None:
                        yield Change()
                    elif sighting := self._sighting(item):
                        members.add(sighting.slot)
                        yield Change([sighting])
                    elif (uid := text(item.obj, "metadata", "uid")) in members:
                        members.remove(uid)
                        yield Change(gone=[uid])

        return Reading(seen, follow)

    def _sighting(self, item: Item) -> Sighting | None:
        node = None if item.deleted else node_of(item.obj, with_rollout=self._uses.rollouts)
        if not node:
            return None
        version = text(item.obj, "metadata", "resourceVersion")
        return Sighting(node.subject, _ONLY_A_NODE, node.subject.uid, version, node)


class RelativesFeed(GraphFeed):
    """Finds the custom kinds that may be beneath the objects of a group."""

    def __init__(self, discovery: Discovery, group: str) -> None:
        self._discovery, self._group, self.subjects = discovery, group, []
        self.found: list[Resource] = []
        self.taken: list[Resource] = []

    @property
    def brings_news(self) -> bool:
        return not self.is_answered or self.found != self.taken

    def read(self, since: float) -> Reading:
        relatives = self._discovery.relatives(self._group, since - DIAGNOSIS_WATCH_SECONDS if self.was_read else since)
        self.found = [each for each in relatives if each.namespaced and "list" in each.verbs]
        return Reading([])


class Feeds:
    def __init__(self, client: Client, discovery: Discovery, uses: Uses) -> None:
        self._client, self._discovery, self._uses = client, discovery, uses
        self._kinds: dict[tuple[str, str, str], KindFeed] = {}
        self._relatives: dict[str, RelativesFeed] = {}
        self.to_start: list[Feed] = []
        """Those that are new, or that have turned required or optional."""

    def of_kind(self, kind: Resource | Subject, namespace: str) -> KindFeed:
        key = kind.group, kind.kind, namespace
        if key not in self._kinds:
            subject = Subject(kind.api_version, kind.kind, namespace)
            self._kinds[key] = KindFeed(self._client, self._discovery, subject, self._uses)
            self.to_start.append(self._kinds[key])
        return self._kinds[key]

    def relatives(self, group: str) -> list[Resource]:
        """None are known until the first answer."""
        if group not in self._relatives:
            self._relatives[group] = RelativesFeed(self._discovery, group)
            self.to_start.append(self._relatives[group])
        feed = self._relatives[group]
        feed.taken = feed.found
        return feed.taken

    def all_have_answered(self) -> bool:
        return all(feed.is_answered for feed in (*self._kinds.values(), *self._relatives.values()))

    def of_rollouts(self) -> list[KindFeed]:
        """Those of pods and their controllers."""
        kinds = {(each.group, each.kind) for each in FOLLOWED}
        return [feed for (group, kind, _), feed in self._kinds.items() if (group, kind) in kinds]

    def workloads_are_refused(self) -> bool:
        return any(feed.is_refused and feed.kind.group in BUILT_IN_GROUPS for feed in self._kinds.values())


@contextmanager
def _advising(resource: Resource) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.grant and resource.group in BUILT_IN_GROUPS:
            error.advice = "`owned` must read these. With the chart, set it in the values, which grants that"
        elif error.grant:
            error.advice = "One of these owns a workload, and a target may own it in turn. "
            error.advice += f"With the chart, add {resource.name} to waiter.rbac.children"
        raise
