import pytest

from tests.unit.cases import build, verdict
from waiter.readiness.pods import is_cast_off

SEEN = "observedGeneration: 1"
TWO_NODES = f"{SEEN}, desiredNumberScheduled: 2"
ONE_UPDATED = f"{SEEN}, readyReplicas: 1, updatedReplicas: 1"
ON_DELETE = {"updateStrategy": {"type": "OnDelete"}}
PARTITION = {"replicas": 3, "updateStrategy": {"rollingUpdate": {"partition": 2}}}


@pytest.mark.parametrize(
    ("kind", "spec", "status", "state"),
    [
        ("apps/v1 Deployment", {}, f"{{{SEEN}, replicas: 1, updatedReplicas: 1, availableReplicas: 1}}", "ready"),
        ("apps/v1 Deployment", {}, f"{{{SEEN}, replicas: 2, updatedReplicas: 1, availableReplicas: 1}}", "pending"),
        ("apps/v1 Deployment", {}, f"{{{SEEN}, replicas: 1, availableReplicas: 1}}", "pending"),
        ("apps/v1 Deployment", {}, f"{{{SEEN}, conditions: Progressing=False/ProgressDeadlineExceeded}}", "pending"),
        ("apps/v1 Deployment", {"replicas": 0}, SEEN, "ready"),
        ("apps/v1 Deployment", {"replicas": 0}, "{}", "ready"),
        ("apps/v1 ReplicaSet", {"replicas": 2}, f"{{{SEEN}, availableReplicas: 2}}", "ready"),
        ("apps/v1 ReplicaSet", {"replicas": 2}, f"{{{SEEN}, availableReplicas: 1}}", "pending"),
        ("apps/v1 StatefulSet", {"replicas": 3}, f"{{{SEEN}, readyReplicas: 3, updatedReplicas: 3}}", "ready"),
        ("apps/v1 StatefulSet", {"replicas": 3}, f"{{{SEEN}, readyReplicas: 3, updatedReplicas: 1}}", "pending"),
        ("apps/v1 StatefulSet", PARTITION, f"{{{SEEN}, readyReplicas: 3, updatedReplicas: 1}}", "ready"),
        ("apps/v1 StatefulSet", PARTITION, f"{{{SEEN}, readyReplicas: 3, updatedReplicas: 3}}", "ready"),
        (
            "apps/v1 DaemonSet",
            {},
            f"{{{SEEN}, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}}",
            "ready",
        ),
        (
            "apps/v1 DaemonSet",
            {},
            f"{{{SEEN}, desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2}}",
            "pending",
        ),
        ("apps/v1 DaemonSet", {}, "desiredNumberScheduled: 0", "pending"),
        ("apps/v1 DaemonSet", {}, f"{{{TWO_NODES}, updatedNumberScheduled: 2, numberAvailable: 1}}", "pending"),
        ("apps/v1 DaemonSet", ON_DELETE, f"{{{TWO_NODES}, numberAvailable: 2}}", "ready"),
        ("apps/v1 StatefulSet", ON_DELETE, f"{{{SEEN}, readyReplicas: 1}}", "ready"),
        ("apps/v1 StatefulSet", {"minReadySeconds": 5}, f"{{{ONE_UPDATED}}}", "pending"),
        ("apps/v1 StatefulSet", {"minReadySeconds": 5}, f"{{{ONE_UPDATED}, availableReplicas: 1}}", "ready"),
        ("batch/v1 Job", {}, "{active: 1, failed: 1}", "pending"),
        ("batch/v1 Job", {}, "conditions: Complete=True", "ready"),
        ("batch/v1 Job", {}, "conditions: Failed=True", "failed"),
        ("v1 Pod", {}, "{phase: Running, conditions: Ready=False}", "pending"),
        ("v1 Pod", {}, "{phase: Running, conditions: Ready=True}", "ready"),
        ("v1 Pod", {}, "phase: Succeeded", "ready"),
        ("v1 Pod", {}, "phase: Failed", "failed"),
        ("v1 PersistentVolumeClaim", {}, "phase: Pending", "pending"),
        ("v1 PersistentVolumeClaim", {}, "phase: Bound", "ready"),
        ("v1 Service", {"type": "ClusterIP"}, "loadBalancer: {}", "ready"),
        ("v1 Service", {"type": "NodePort"}, "loadBalancer: {}", "ready"),
        ("v1 Service", {"type": "LoadBalancer"}, "loadBalancer: {}", "pending"),
        ("v1 Service", {"type": "LoadBalancer"}, "loadBalancer: {ingress: [{hostname: a}]}", "ready"),
        ("networking.k8s.io/v1 Ingress", {}, "loadBalancer: {}", "pending"),
        ("networking.k8s.io/v1 Ingress", {}, "loadBalancer: {ingress: [{hostname: a}]}", "ready"),
        ("v1 Namespace", {}, "phase: Terminating", "pending"),
        ("apiregistration.k8s.io/v1 APIService", {}, "conditions: Available=False", "pending"),
        ("v1 ConfigMap", {}, None, "ready"),
    ],
)
def test_verdict(kind, spec, status, state):
    version, name = kind.split()
    assert verdict(build(status, name, version, spec)).state == state


@pytest.mark.parametrize(
    ("conditions", "state", "said"),
    [
        (None, "pending", "no Established condition"),
        ("Established=True NamesAccepted=False", "ready", "warning: NamesAccepted is False"),
        ("Established=False NamesAccepted=False", "failed", "NamesAccepted is False"),
    ],
)
def test_a_crd(conditions, state, said):
    spec = {"versions": [{"name": "v1", "served": True}]}
    found = verdict(build({"conditions": conditions}, "CustomResourceDefinition", "apiextensions.k8s.io/v1", spec))
    assert (found.state, said in found.reason) == (state, True)


@pytest.mark.parametrize(("policy", "is_gone"), [("Always", True), ("Never", False), ("OnFailure", False)])
def test_a_failed_pod_has_left_its_selection_only_if_it_cannot_have_failed_by_itself(policy, is_gone):
    owner = {"kind": "ReplicaSet", "controller": True}
    obj = build("phase: Failed", "Pod", "v1", {"restartPolicy": policy}, ownerReferences=[owner])
    assert is_cast_off(obj) is is_gone
