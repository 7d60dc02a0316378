"""An operator that makes a StatefulSet for each object, and says Ready without looking at it."""

from tests.support.kinds import ready
from tests.support.operator import Loop
from tests.support.workloads import workload

RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


class CarelessOperator(Loop):
    def __init__(self, api, kind):
        """An object's spec is that of its container, but for `volumes`."""
        super().__init__(api, f"/apis/{kind.group}/{kind.version}/{kind.plural}")

    def reconcile(self, obj):
        generation = obj["metadata"]["generation"]
        if obj.get("status", {}).get("observedGeneration") != generation:
            container = {"name": "app", "securityContext": RESTRICTED, **obj["spec"]}
            volumes = container.pop("volumes", [])
            pod_spec = {"containers": [container], "volumes": volumes, "terminationGracePeriodSeconds": 1}
            wanted = workload(obj, obj["metadata"]["name"], "StatefulSet", **pod_spec)
            wanted["spec"]["podManagementPolicy"] = "Parallel"
            self._api.patch(wanted, wanted) or self._api.create(wanted)
            self._api.set_status(obj, ready(generation))
