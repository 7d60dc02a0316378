"""The kinds that can be beneath an object, which `owned` and the diagnosis read."""

from waiter.resources.builtin import kind_named
from waiter.resources.model import Resource

WORKLOADS = tuple(map(kind_named, ("Deployment", "StatefulSet", "DaemonSet", "Pod")))
CONTROLLERS = tuple(map(kind_named, ("Deployment", "StatefulSet", "DaemonSet")))
LEASE = kind_named("Lease")
OF_A_RELEASE = tuple(map(kind_named, ("Deployment", "StatefulSet", "DaemonSet", "APIService")))
"""What `release.workloads` adds to a release."""
FOLLOWED = (*WORKLOADS, *map(kind_named, ("ReplicaSet", "Job")))
CLAIM = kind_named("PersistentVolumeClaim")
DIAGNOSED = (*FOLLOWED, CLAIM, kind_named("Event"))
CHILD_GROUPS = {"cert-manager.io": ["acme.cert-manager.io"]}
"""Further groups to grant with one, where an operator keeps the children of its kinds apart."""
MADE_BY_OPERATORS = (*WORKLOADS, CLAIM, *map(kind_named, ("Service", "ConfigMap", "ServiceAccount")))
"""The built-in kinds on which an ordered uninstall looks for an operator's finalizers."""


def choose_workloads(setting: object) -> tuple[Resource, ...]:
    """For a value of `release.workloads`."""
    if isinstance(setting, bool):
        return OF_A_RELEASE if setting else ()
    return CONTROLLERS
