"""Under `owned`: the workloads beneath the targets. They are listed by namespace, however many targets are in it."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from waiter.base.fields import Json, mappings, text
from waiter.engine.model import Change, Feed, Reading, Sighting, Subject
from waiter.feeds.cluster import Cluster
from waiter.kube.collection import Collection, Item, View
from waiter.kube.errors import ApiError
from waiter.kube.sharing import Shared
from waiter.plan.model import Target
from waiter.readiness.owned import ancestors, judge_workload
from waiter.resources.beneath import WORKLOADS
from waiter.resources.grants import LIST
from waiter.resources.model import Resource
from waiter.resources.types import TypeName

_GRANTED_BY = "`owned` must read these. With the chart, set it in the values, which grants that"


def workload_feeds(cluster: Cluster, targets: Sequence[Target]) -> list[Feed]:
    types = defaultdict(set)
    for target in targets:
        if target.is_owned:
            types["" if target.all_namespaces else target.namespace].add(target.type)
    scopes = [_Owners(cluster, namespace, kinds) for namespace, kinds in types.items()]
    return [_WorkloadFeed(owners, resource) for owners in scopes for resource in WORKLOADS]


class _Owners:
    """The kinds of the targets of one namespace, and the custom resources between those and their workloads."""

    def __init__(self, cluster: Cluster, namespace: str, types: set[TypeName]) -> None:
        self.cluster, self.namespace, self._types = cluster, namespace, types
        self._references: Shared[dict[str, list[Json]]] = Shared()
        self._gone: set[str] = set()
        self.kinds: list[Resource] = []

    def resolve(self, since: float) -> bool:
        """Return whether all are served."""
        self.kinds = list(filter(None, (self.cluster.discovery.resolve(kind, since) for kind in self._types)))
        return len(self.kinds) == len(self._types)

    @property
    def where(self) -> str:
        return self.namespace if all(each.namespaced for each in self.kinds) else ""

    def above(self, obj: Json, since: float) -> tuple[str, ...]:
        def owners_of(reference: Json) -> list[Json]:
            uid, kind = text(reference, "uid"), TypeName.of(reference)
            known = self._references.get(kind, since, lambda: self._list(kind, since))
            if known and uid not in known and uid not in self._gone:
                known = self._references.get(kind, now := time.monotonic(), lambda: self._list(kind, now))
                self._gone |= {uid} - known.keys()
            return known.get(uid, [])

        return ancestors(obj, {each.group for each in self.kinds}, owners_of)

    def _list(self, kind: TypeName, since: float) -> dict[str, list[Json]]:
        """The references to its owners of each object, by UID. Empty if there is no use in asking again."""
        if not (resource := self.cluster.discovery.resolve(kind, since)):
            return {}
        try:
            listed = Collection(self.cluster.client, resource, self.where, view=View.METADATA, verbs=LIST).list()
            return {"": []} | {
                text(item.obj, "metadata", "uid"): mappings(item.obj, "metadata", "ownerReferences") for item in listed
            }
        except ApiError as error:
            if error.status == 403 and resource in self.kinds:
                return {}  # a Role may be limited to the targets' names, and a kind seldom owns its like
            error.advice = "One of these owns a workload, and a target may own it in turn. "
            error.advice += f"With the chart, add {resource.name} to waiter.rbac.children"
            raise


class _WorkloadFeed(Feed):
    is_of_workloads = True

    def __init__(self, owners: _Owners, resource: Resource) -> None:
        self._owners, self._resource = owners, resource
        self.subjects = [Subject(resource.api_version, resource.kind, owners.namespace, selection="(owned)")]

    def read(self, since: float) -> Reading:
        all_are_served = self._owners.resolve(since)
        if not self._owners.kinds:
            return Reading([])
        collection = Collection(self._owners.cluster.client, self._resource, self._owners.where)
        with _advising():
            seen = list(filter(None, (self._sighting(item, since) for item in collection.list())))
        members = {each.slot for each in seen}

        def follow(briefly: bool) -> Iterator[Change]:
            with _advising():
                for item in collection.follow(briefly=briefly):
                    if item is None:
                        yield Change()
                    elif sighting := self._sighting(item, since):
                        members.add(sighting.slot)
                        yield Change([sighting])
                    elif (uid := text(item.obj, "metadata", "uid")) in members:
                        members.remove(uid)
                        yield Change(gone=[uid])

        return Reading(seen, follow if all_are_served else None)

    def _sighting(self, item: Item, since: float) -> Sighting | None:
        if (
            item.deleted
            or not (owners := self._owners.above(item.obj, since))
            or not (verdict := judge_workload(item.obj))
        ):
            return None
        subject = Subject.of(item.obj)
        return Sighting(subject, verdict, subject.uid, text(item.obj, "metadata", "resourceVersion"), owners)


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.grant and not error.advice:
            error.advice = _GRANTED_BY
        raise
