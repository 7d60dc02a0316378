"""The least permissions that a plan needs."""

from collections.abc import Iterator, Mapping

from waiter.base.errors import InputError
from waiter.plan.model import Plan, Target, watched_name
from waiter.resources.grants import CREATE, FOLLOW, LIST, Grant
from waiter.resources.types import BUILT_IN, CRD, EVENT, Resource, TypeName


def known_kind(plan: Plan, kind: TypeName) -> Resource | None:
    """What can be told of a type with no cluster."""
    return TypeName(kind.word, kind.group).pick((*BUILT_IN, *plan.defined))


def grants_for(plan: Plan, served: Mapping[TypeName, Resource], *, events: bool) -> Iterator[Grant]:
    def resource_of(target: Target) -> Resource:
        if found := served.get(target.type) or known_kind(plan, target.type):
            return found
        if target.type.group is None or target.written_as:
            raise InputError(
                f"cannot tell the plural and the group of {target.type}: write it like certificates.cert-manager.io, "
                "add its CRD with -f, or run this against a cluster that serves it"
            )
        return Resource(target.type.group, "", target.type.word, "", namespaced=not target.cluster_scoped)

    for stream in plan.streams():
        resource, namespace = resource_of(stream[0]), "" if stream[0].all_namespaces else stream[0].namespace
        yield Grant(resource, FOLLOW, namespace, watched_name(stream))
        if any(target.crd_may_be_absent for target in stream):
            yield Grant(CRD, LIST, name=resource.name)
        if events and resource.namespaced:
            yield Grant(EVENT, LIST, namespace)
    for target in plan.targets:
        if target.admits is not None:
            yield Grant(resource_of(target), CREATE, target.namespace)
