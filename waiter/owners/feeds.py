"""The feeds of the graph: one for each kind and namespace, whoever asks for it."""

import math
import time
from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from waiter.base.fields import text
from waiter.base.timing import DIAGNOSIS_WATCH_SECONDS, WATCH_SECONDS
from waiter.engine.model import Change, Feed, Observation, Reading, Subject
from waiter.kube.client import Client
from waiter.kube.collection import Collection, Item
from waiter.kube.discovery import Discovery
from waiter.kube.errors import ApiError
from waiter.kube.events import warnings_in
from waiter.owners.nodes import node_of
from waiter.resources.builtin import BUILT_IN, BUILT_IN_GROUPS, EVENT
from waiter.resources.model import Resource
from waiter.resources.types import TypeName
from waiter.resources.workloads import DIAGNOSED, FOLLOWED, LEASE
from waiter.rules.verdict import State, Verdict

_ONLY_A_NODE = Verdict(State.READY, "")
MOST_NAMESPACES_APART = 8


class Reach(NamedTuple):
    """Where the wait runs, and how far its targets are spread."""

    namespace: str
    own_pod: str = ""
    is_wide: bool = False
    """They are in so many namespaces that one list of the whole cluster is cheaper."""


class GraphFeed(Feed):
    """It is optional, unless `owned` needs it. The main thread keeps the marks."""

    is_of_the_graph = optional = True
    is_answered = was_read = is_refused = is_troubled = False

    @property
    def brings_news(self) -> bool:
        """Whether its latest answer is a reason to go over the graph again."""
        return True


class KindFeed(GraphFeed):
    must_be_read = False
    """If not, and verdicts need it, a refusal is taken for an empty list, so that the wait goes on without it."""
    bears_on_verdicts = False
    # The threads that read and watch keep these.
    is_forbidden = is_watching = False
    read_at = -math.inf
    """When the latest list was asked for."""
    known_from = -math.inf
    """The same, for the latest list that the main thread has taken in."""

    def __init__(self, client: Client, discovery: Discovery, kind: Subject, *, with_rollouts: bool) -> None:
        self._client = client
        self._discovery = discovery
        self.kind = kind
        self._with_rollouts = with_rollouts
        self.subjects = [kind._replace(selection="(owned)")]
        self.bears_on_verdicts = with_rollouts

    def read(self, since: float) -> Reading:
        name = TypeName(self.kind.kind.lower(), self.kind.group)
        resource = name.pick(BUILT_IN) or self._discovery.resolve(name, since)
        if not resource and self.must_be_read:
            raise ApiError(f"a workload is owned by a {self.kind.kind}, and that kind is not served")
        if not resource or (self.kind.namespace and not resource.namespaced):  # nothing in a namespace can own it
            return Reading([])
        collection = self._collection(resource)
        asked = time.monotonic()
        try:
            seen = list(filter(None, map(self._observation, collection.list())))
        except ApiError as error:
            self.is_forbidden = error.is_forbidden
            if self.is_forbidden and not self.optional and not self.must_be_read:
                return Reading([])
            raise _advised(error, resource) from None
        self.is_forbidden = False
        self.read_at = asked
        return Reading(seen, partial(self._follow, collection, {each.slot for each in seen}))

    def _collection(self, resource: Resource) -> Collection:
        if resource is EVENT and not self._with_rollouts:
            return warnings_in(self._client, self.kind.namespace)
        chosen = "metadata.namespace!=kube-node-lease" if resource is LEASE else ""
        return Collection(self._client, resource, self.kind.namespace, field_selector=chosen)

    def _follow(self, collection: Collection, members: set[Hashable], briefly: bool) -> Iterator[Change]:
        seconds = WATCH_SECONDS if self.bears_on_verdicts else DIAGNOSIS_WATCH_SECONDS
        try:
            for item in collection.follow(briefly=briefly, seconds=seconds):
                self.is_watching = True
                if item is None:
                    yield Change()
                elif observation := self._observation(item):
                    members.add(observation.slot)
                    yield Change([observation])
                elif (uid := text(item.obj, "metadata", "uid")) in members:
                    members.remove(uid)
                    yield Change(gone=[uid])
        except ApiError as error:
            if not error.is_forbidden or self.must_be_read:  # otherwise it is polled
                raise _advised(error, collection.resource) from None
        finally:
            self.is_watching = False

    def _observation(self, item: Item) -> Observation | None:
        node = None if item.deleted else node_of(item.obj, with_rollout=self._with_rollouts)
        if not node:
            return None
        version = text(item.obj, "metadata", "resourceVersion")
        return Observation(node.subject, _ONLY_A_NODE, node.subject.uid, version, node)


class RelativesFeed(GraphFeed):
    """Finds the custom kinds that may be beneath the objects of a group."""

    def __init__(self, discovery: Discovery, group: str) -> None:
        self._discovery = discovery
        self._group = group
        self.subjects = []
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
    def __init__(self, client: Client, discovery: Discovery, reach: Reach, *, with_rollouts: bool) -> None:
        self.client = client
        self._discovery = discovery
        self.reach = reach
        self._with_rollouts = with_rollouts
        self._kinds: dict[tuple[str, str, str], KindFeed] = {}
        self._relatives: dict[str, RelativesFeed] = {}
        self.to_start: list[Feed] = []
        """Those that are new, or that have turned required or optional."""

    def of_kind(self, kind: Resource | Subject, namespace: str) -> KindFeed:
        key = kind.group, kind.kind, namespace
        if key not in self._kinds:
            subject = Subject(kind.api_version, kind.kind, namespace)
            self._kinds[key] = KindFeed(self.client, self._discovery, subject, with_rollouts=self._with_rollouts)
            self.to_start.append(self._kinds[key])
        return self._kinds[key]

    def within_reach(self, kind: Resource, namespaces: set[str]) -> list[KindFeed]:
        """For verdicts that can do without. An empty namespace is the whole cluster, or else what may be read of it."""
        feeds = [self.of_kind(kind, "")] if "" in namespaces or self.reach.is_wide else []
        if not feeds or feeds[0].is_refused:
            feeds = [self.of_kind(kind, each or self.reach.namespace) for each in namespaces]
        for feed in feeds:
            feed.bears_on_verdicts = True
        return feeds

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

    def of_pods(self, namespace: str) -> list[KindFeed]:
        """All that shows what has become of a pod there."""
        kinds = {(each.group, each.kind) for each in (*FOLLOWED, EVENT)}
        feeds = (feed for (group, kind, _), feed in self._kinds.items() if (group, kind) in kinds)
        return [feed for feed in feeds if feed.kind.namespace in ("", namespace) and not feed.is_refused]

    def refused(self) -> list[KindFeed]:
        """Those that `rbac.diagnose` would grant. It grants no custom kind for sure, and nothing cluster-wide."""
        kinds = {(each.group, each.kind) for each in DIAGNOSED}
        feeds = (feed for (group, kind, place), feed in self._kinds.items() if place and (group, kind) in kinds)
        return [feed for feed in feeds if feed.is_refused]


def _advised(error: ApiError, resource: Resource) -> ApiError:
    if error.grant and resource.group in BUILT_IN_GROUPS:
        error.advice = "`owned` must read these. With the chart, set it in the values, which grants that"
    elif error.grant:
        error.advice = "One of these owns a workload, and a target may own it in turn. "
        error.advice += f"With the chart, add {resource.name} to waiter.rbac.children"
    return error
