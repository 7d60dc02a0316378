"""A dry-run create, repeated until admission accepts it. Nothing is stored."""

from dataclasses import replace

from waiter.base.errors import InputError
from waiter.base.fields import text
from waiter.engine.model import Feed, Observation, Reading
from waiter.feeds.cluster import Cluster, subject_of, with_hint
from waiter.kube.client import Write, path_of
from waiter.kube.errors import ApiError
from waiter.resources.grants import CREATE, Grant
from waiter.resources.model import Resource
from waiter.rules.verdict import Rule, State, Verdict
from waiter.targets.model import Target

_EXPECTED = "a dry-run create is accepted"


class AdmitsFeed(Feed):
    def __init__(self, cluster: Cluster, target: Target) -> None:
        self._cluster = cluster
        self._target = target
        self.optional = target.criteria.optional
        self._written = text(target.admits, "apiVersion"), text(target.admits, "kind")
        self.subjects = [subject_of(replace(target, written_as=self._written))]

    def read(self, since: float) -> Reading:
        kind = self._target.type._replace(version=self._written[0].rpartition("/")[2])
        resource = self._cluster.discovery.resolve(kind, since)
        verdict = self._try(resource) if resource else self._cluster.not_served(replace(self._target, type=kind))
        return Reading(
            [
                Observation(
                    subject_of(self._target, resource) if resource else self.subjects[0],
                    with_hint(verdict, self._target),
                )
            ]
        )

    def _try(self, resource: Resource) -> Verdict:
        if (resource.api_version, resource.kind) != self._written:
            raise InputError(
                f"admits: the object is a {self._written[1]} of {self._written[0]}, but the resource is {resource.name}"
            )
        namespace = self._target.namespace
        try:
            made = self._cluster.client.request(
                path_of(resource, namespace),
                {"dryRun": "All"},
                grant=Grant(resource, CREATE, namespace),
                write=Write(self._target.admits or {}),
            )
        except ApiError as error:
            if error.reason == "AlreadyExists":
                return Verdict(State.READY, "a dry-run create got past admission, and the object exists", Rule.ADMITS)
            if not error.status or error.retry_after or error.status == 401 or error.is_denied_by_rbac:
                raise
            return Verdict(State.PENDING, f"a dry-run create is not accepted: {error}", Rule.ADMITS, expected=_EXPECTED)
        if made.get("kind") != resource.kind:
            raise ApiError("the answer is not the object that was sent")
        return Verdict(State.READY, _EXPECTED, Rule.ADMITS)
