"""Kinds of object: as users name them, as servers describe them, and those built into Kubernetes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from waiter.base.errors import InputError
from waiter.base.fields import Json, dig, mapping, mappings, show, text

BUILT_IN_GROUPS = frozenset(
    {"", "apps", "autoscaling", "batch", "extensions", "policy"}
    | {
        f"{name}.k8s.io"
        for name in (
            *("admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization"),
            *("certificates", "coordination", "discovery", "events", "flowcontrol.apiserver", "internal.apiserver"),
            *("networking", "node", "rbac.authorization", "resource", "scheduling", "storage", "storagemigration"),
        )
    }
)
Columns = Sequence[tuple[str, Any]]
"""The name and the value of each printer column of one object."""
_VERSION = re.compile(r"v\d+((alpha|beta)\d+)?")
_TYPE = re.compile(r"[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)*\.?")


@dataclass(frozen=True, slots=True)
class Resource:
    """A kind at one version."""

    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool = True
    aliases: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    has_status_subresource: bool = True

    @property
    def name(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.plural, self.kind.lower(), *self.aliases)


@dataclass(frozen=True, slots=True)
class TypeName:
    """A TYPE as the user wrote it. A group of None means any."""

    word: str
    group: str | None = None
    version: str | None = None

    @classmethod
    def parse(cls, written: str) -> "TypeName":
        if len(written) > 400 or not _TYPE.fullmatch(written.lower()):
            raise InputError(f"{show(written)} is not a resource type; write it like certificates.cert-manager.io")
        word, dot, rest = written.lower().partition(".")
        version, _, group = rest.partition(".")
        if _VERSION.fullmatch(version):
            return cls(word, group.rstrip("."), version)
        if dot:
            return cls(word, rest.rstrip("."))
        built_in = cls(word).pick(BUILT_IN)
        return cls(word, built_in.group if built_in else None)

    @classmethod
    def of(cls, obj: Json) -> "TypeName":
        """The type of a manifest, whichever version serves it."""
        parsed = cls.parse(f"{text(obj, 'kind')}.{group_of(obj)}")
        return cls(parsed.word, group_of(obj).lower())

    def fits(self, resource: Resource) -> bool:
        return self.word in resource.spellings and self.group in (None, resource.group)

    def pick(self, resources: Iterable[Resource]) -> Resource | None:
        """Choose as kubectl does, but refuse to guess between two custom groups. Preferred versions come first."""
        fitting = [each for each in resources if self.fits(each) and self.version in (None, each.version)]
        fitting = [each for each in fitting if each.group in BUILT_IN_GROUPS][:1] or fitting
        fitting = [each for each in fitting if self.word in (each.plural, each.kind.lower())] or fitting
        if len(names := sorted({each.name for each in fitting})) > 1:
            raise InputError(f"{self} is ambiguous: it fits {' and '.join(names)}; write one of those")
        return fitting[0] if fitting else None

    def __str__(self) -> str:
        return ".".join(part for part in (self.word, self.version, self.group) if part)


def group_of(obj: Json) -> str:
    return text(obj, "apiVersion").rpartition("/")[0]


def is_crd(obj: Json) -> bool:
    return (group_of(obj), obj.get("kind")) == (CRD.group, CRD.kind)


def defined_by(crd: Json) -> list[tuple[Resource, Json]]:
    """Each version that a CRD defines, served or not, with its entry in `spec.versions`."""
    names = mapping(crd, "spec", "names")
    short = names["shortNames"] if isinstance(names.get("shortNames"), list) else []
    return [
        (
            Resource(
                text(crd, "spec", "group"),
                text(version, "name"),
                text(names, "plural"),
                text(names, "kind"),
                namespaced=text(crd, "spec", "scope") != "Cluster",
                aliases=(text(names, "singular"), *map(str, short)),
                has_status_subresource=dig(version, "subresources", "status") is not None,
            ),
            version,
        )
        for version in mappings(crd, "spec", "versions")
    ]


CRD = Resource(
    "apiextensions.k8s.io", "v1", "customresourcedefinitions", "CustomResourceDefinition", False, ("crd", "crds")
)
SECRET = Resource("", "v1", "secrets", "Secret")
CONFIG_MAP = Resource("", "v1", "configmaps", "ConfigMap", True, ("cm",))
EVENT = Resource("", "v1", "events", "Event", True, ("ev",))

# The common built-in kinds, so that their bare names need no search of every group, and `waiter rbac` no cluster.
BUILT_IN = (
    CRD,
    SECRET,
    CONFIG_MAP,
    EVENT,
    Resource("", "v1", "namespaces", "Namespace", False, ("ns",)),
    Resource("", "v1", "nodes", "Node", False, ("no",)),
    Resource("", "v1", "persistentvolumeclaims", "PersistentVolumeClaim", True, ("pvc",)),
    Resource("", "v1", "persistentvolumes", "PersistentVolume", False, ("pv",)),
    Resource("", "v1", "pods", "Pod", True, ("po",)),
    Resource("", "v1", "serviceaccounts", "ServiceAccount", True, ("sa",)),
    Resource("", "v1", "services", "Service", True, ("svc",)),
    Resource(
        "admissionregistration.k8s.io", "v1", "mutatingwebhookconfigurations", "MutatingWebhookConfiguration", False
    ),
    Resource(
        "admissionregistration.k8s.io", "v1", "validatingwebhookconfigurations", "ValidatingWebhookConfiguration", False
    ),
    Resource("apiregistration.k8s.io", "v1", "apiservices", "APIService", False),
    Resource("apps", "v1", "daemonsets", "DaemonSet", True, ("ds",)),
    Resource("apps", "v1", "deployments", "Deployment", True, ("deploy",)),
    Resource("apps", "v1", "replicasets", "ReplicaSet", True, ("rs",)),
    Resource("apps", "v1", "statefulsets", "StatefulSet", True, ("sts",)),
    Resource("autoscaling", "v2", "horizontalpodautoscalers", "HorizontalPodAutoscaler", True, ("hpa",)),
    Resource("batch", "v1", "cronjobs", "CronJob", True, ("cj",)),
    Resource("batch", "v1", "jobs", "Job"),
    Resource("networking.k8s.io", "v1", "ingresses", "Ingress", True, ("ing",)),
    Resource("networking.k8s.io", "v1", "ingressclasses", "IngressClass", False),
    Resource("networking.k8s.io", "v1", "networkpolicies", "NetworkPolicy", True, ("netpol",)),
    Resource("policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget", True, ("pdb",)),
    Resource("rbac.authorization.k8s.io", "v1", "clusterrolebindings", "ClusterRoleBinding", False),
    Resource("rbac.authorization.k8s.io", "v1", "clusterroles", "ClusterRole", False),
    Resource("rbac.authorization.k8s.io", "v1", "rolebindings", "RoleBinding"),
    Resource("rbac.authorization.k8s.io", "v1", "roles", "Role"),
    Resource("scheduling.k8s.io", "v1", "priorityclasses", "PriorityClass", False, ("pc",)),
    Resource("storage.k8s.io", "v1", "storageclasses", "StorageClass", False, ("sc",)),
)
