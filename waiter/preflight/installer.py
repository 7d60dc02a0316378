"""Whether the account at hand can grant the hook's permissions. Kubernetes lets it grant only what it holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from waiter.base.fields import Json, dig, listing, mapping, mappings, text
from waiter.kube.client import Client, Write
from waiter.preflight.kinds import GatedKind
from waiter.resources.builtin import BUILT_IN_GROUPS, CRD
from waiter.resources.grants import FOLLOW
from waiter.resources.workloads import DIAGNOSED, LEASE
from waiter.targets.rbac import can_own

_RBAC = "rbac.authorization.k8s.io"
_NOTHING_BENEATH = "set owned, rbac.diagnose, rbac.events and release.workloads to false"
_OWN_ACCOUNT = (
    "have an administrator make the hook's account, and set waiter.serviceAccount.name and waiter.rbac.create: false"
)


class Permission(NamedTuple):
    verb: str
    group: str
    resource: str
    namespace: str = ""
    name: str = ""

    @property
    def kind(self) -> str:
        return f"{self.resource}.{self.group}".rstrip(".")


def in_hooks(objects: Sequence[Json], namespace: str) -> Iterator[Permission]:
    for role in objects:
        if role["kind"] not in ("Role", "ClusterRole") or not text(role, "metadata", "labels", "waiter/hook"):
            continue
        place = text(role, "metadata", "namespace") or namespace if role["kind"] == "Role" else ""
        for rule in mappings(role, "rules"):
            groups, resources, verbs, names = (
                _texts(rule, key) for key in ("apiGroups", "resources", "verbs", "resourceNames")
            )
            for group in groups:
                for resource in resources:
                    yield from (Permission(verb, group, resource, place, "".join(names[:1])) for verb in verbs)


def _texts(rule: Json, key: str) -> list[str]:
    return list(map(text, rule[key])) if isinstance(rule.get(key), list) else []


def in_values(values: Json, kinds: Sequence[GatedKind], namespace: str) -> Iterator[Permission]:
    """What the chart will grant for the values that `plan` prints."""
    listed = {text(each) or text(each, "resource") for each in dig(values, "release", "resources") or ()}
    for resource in (each.resource for each in kinds if each.resource.name in listed):
        read = [resource]
        if resource.namespaced and can_own(resource):
            read += DIAGNOSED
        if resource.namespaced and resource.group not in BUILT_IN_GROUPS:
            read.append(LEASE)
        places = [namespace, *mapping(values, "release").get("namespaces", ())] if resource.namespaced else [""]
        for place in places:
            yield from (Permission(verb, each.group, each.plural, place) for each in read for verb in FOLLOW)


class Installer:
    def __init__(self, client: Client, namespace: str) -> None:
        self._may = cache(partial(_is_allowed, client))
        self._namespace = namespace

    def could_install(self) -> bool:
        """An account that cannot even make a Job is only looking, and another will install."""
        return self._may(Permission("create", "batch", "jobs", self._namespace))

    def cannot_grant(self, wanted: Iterable[Permission], kinds: Sequence[GatedKind]) -> list[str]:
        by_cure: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for each in wanted:
            roles = Permission("create", _RBAC, "roles" if each.namespace else "clusterroles", each.namespace)
            holds_all = self._may(Permission("*", "*", "*", each.namespace))
            holds_it = (
                holds_all or self._may(each) or all(self._may(roles._replace(verb=v)) for v in ("escalate", "bind"))
            )
            if not holds_it or not self._may(roles):
                cure = _cure(each, kinds) if not holds_it or not each.namespace else _OWN_ACCOUNT
                by_cure[f"in {each.namespace}" if each.namespace else "in the whole cluster", cure][each.kind] = None
        return [
            f"the installer cannot grant access to {listing(list(named), 8)} {where}: {cure}"
            for (where, cure), named in by_cure.items()
        ]


def _is_allowed(client: Client, wanted: Permission) -> bool:
    resource, _, subresource = wanted.resource.partition("/")
    asked = wanted._asdict() | {"resource": resource, "subresource": subresource}
    review = {
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SelfSubjectAccessReview",
        "spec": {"resourceAttributes": asked},
    }
    answer = client.request("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", write=Write(review))
    return bool(dig(answer, "status", "allowed"))


def _cure(lacking: Permission, kinds: Sequence[GatedKind]) -> str:
    if lacking.kind == CRD.name:
        return "wait for CRDs with `for: [served]`, and leave waiter.guard.enabled and waiter.crds.apply unset"
    if lacking.kind == LEASE.name:
        return "set waiter.rbac.leases to false"
    if lacking.resource == "*":
        return "list the kinds in waiter.release.resources, as `-o values` does, or in waiter.rbac.children"
    if lacking.resource == "jobs/status":
        return "leave waiter.report.jobStatus off"
    if lacking.resource == "apiservices" or any(each.resource.name == lacking.kind for each in kinds):
        return f"give it an override with `skip: true`, or {_OWN_ACCOUNT}"
    if lacking.group not in BUILT_IN_GROUPS:
        return f"list in waiter.rbac.children only kinds that it holds, or {_NOTHING_BENEATH}"
    if any(each.name == lacking.kind for each in DIAGNOSED):
        return _NOTHING_BENEATH
    return _OWN_ACCOUNT
