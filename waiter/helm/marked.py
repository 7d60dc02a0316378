"""Lists the granted kinds for the objects that are marked as a release's."""

import time
from collections.abc import Iterator

from waiter.base.fields import listing
from waiter.base.timing import DISCOVERY_GRACE
from waiter.engine.session import FinalError, NotYetError
from waiter.helm.marks import from_marked, is_marked
from waiter.helm.own_hook import OwnHook, Runner
from waiter.kube.client import Client
from waiter.kube.collection import Collection, View
from waiter.kube.discovery import Discovery
from waiter.plan.model import MarkedRelease, Part
from waiter.resources.grants import FOLLOW, Grant
from waiter.resources.model import Resource
from waiter.resources.types import TypeName


class MarkedObjects:
    def __init__(self, client: Client, discovery: Discovery, release: MarkedRelease, hook: OwnHook) -> None:
        self._client, self._discovery, self._release, self._hook = client, discovery, release, hook
        self._began = time.monotonic()
        self.grants: list[Grant] = []

    def read(self) -> Part:
        """A post hook runs once all is applied, so one list finds the whole release."""
        if self._hook.runner is Runner.APPLY:
            raise FinalError(self._hook.not_helm, "nothing has marked the objects, so name them in waiter.targets")
        since = time.monotonic()
        served = {kind: self._served(kind, since) for kind in self._release.resources}
        unserved = [kind for kind, resources in served.items() if not resources]
        if unserved and since < self._began + DISCOVERY_GRACE:
            raise NotYetError(f"the kind {unserved[0]} is not served yet")
        self.grants = list(dict.fromkeys(self._places(served)))
        objects = [
            item.obj
            for grant in self.grants
            for item in Collection(self._client, grant.resource, grant.namespace, view=View.METADATA).list()
            if is_marked(item.obj, self._release, self._hook)
        ]
        if not objects:
            kinds = listing(list(map(str, self._release.resources)), 10)
            hint = f"only these kinds are looked at: {kinds}. Add the others to waiter.release.resources"
            raise NotYetError("no object is marked as this release's", hint)
        warnings = tuple(f"{kind} is not served, so the release can have none" for kind in unserved)
        return from_marked(objects, self._release)._replace(warnings=warnings)

    def _served(self, kind: TypeName, since: float) -> list[Resource]:
        if kind.word == "*" and kind.group:
            relatives = self._discovery.relatives(kind.group, since)
            return [each for each in relatives if each.group == kind.group and each.namespaced and "list" in each.verbs]
        return list(filter(None, [self._discovery.resolve(kind, since)]))

    def _places(self, served: dict[TypeName, list[Resource]]) -> Iterator[Grant]:
        for kind, resources in served.items():
            for resource in resources:
                yield from (Grant(resource, FOLLOW, namespace) for namespace in self._release.resources[kind])
