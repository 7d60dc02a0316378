"""Workloads beneath a custom resource. The pods' statuses are what a real kubelet wrote under `make test-node`."""

import json
from copy import deepcopy
from pathlib import Path

from tests.support.api import eventually, unique
from tests.support.process import Process
from tests.support.tools import tool

RECORDED = Path(__file__).with_name("pod_statuses.json")
UNPROBED = {"name": "app", "image": "none"}
PROBED = UNPROBED | {"readinessProbe": {"tcpSocket": {"port": 80}}}
SEALED = {
    "phase": "Running",
    "conditions": [{"type": "Ready", "status": "False", "reason": "ContainersNotReady"}],
    "containerStatuses": [
        {"name": "app", "image": "none", "imageID": "", "restartCount": 0, "ready": False, "state": {"running": {}}}
    ],
}
"""Running, and failing its readiness probe."""


def pod_status(name):
    return json.loads(RECORDED.read_text())[name]


def owned_by(owner):
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {
        key: owner["metadata"][key] for key in ("name", "uid")
    }
    return {"namespace": owner["metadata"]["namespace"], "ownerReferences": [reference | {"controller": True}]}


def workload(owner, name="db", kind="Deployment", replicas=1, **pod):
    pod = {"containers": [deepcopy(PROBED)]} | pod
    spec = {"template": {"metadata": {"labels": {"app": name}}, "spec": pod}}
    if kind == "Job":
        pod["restartPolicy"] = "Never"
    else:
        spec |= {"replicas": replicas, "selector": {"matchLabels": {"app": name}}}
    version = "batch/v1" if kind == "Job" else "apps/v1"
    return {"apiVersion": version, "kind": kind, "metadata": owned_by(owner) | {"name": name}, "spec": spec}


def pod(owner, name, **spec):
    spec = {"containers": [deepcopy(PROBED)]} | spec
    return {"apiVersion": "v1", "kind": "Pod", "metadata": owned_by(owner) | {"name": name}, "spec": spec}


def set_pods(api, namespace, status, name="db", count=1):
    """Give this status to the workload's pods that have none yet, as a kubelet would."""

    def fresh():
        found = api.list("v1", "Pod", namespace, f"labelSelector=app={name}")
        found = [each for each in found if not each["status"].get("conditions")]
        return len(found) >= count and found

    return [api.set_status(each, pod_status(status)) for each in eventually(fresh)]


def crash_again(api, pod):
    status, before = pod_status("crashing"), api.get(pod)["status"].get("containerStatuses", [{}])[0]
    status["containerStatuses"][0]["restartCount"] = before.get("restartCount", 0) + 1
    return api.set_status(pod, status)


def run_kubectl_pod(api, pod):
    """Run a pod's arguments with the real kubectl and the pod's own account, as a kubelet would."""
    namespace = pod["metadata"]["namespace"]
    kubeconfig = api.kubeconfig(namespace, token=api.token_for(namespace, pod["spec"]["serviceAccountName"]))
    command = [tool("kubectl"), *pod["spec"]["containers"][0]["args"], f"--cache-dir={api.folder}/{unique('cache')}"]
    Process(command, {"KUBECONFIG": kubeconfig}).ends(0)
    api.set_status(pod, {"phase": "Succeeded"})


def unowned(name="db", kind="Deployment", **more):
    """For a chart's templates."""
    nobody = {"apiVersion": "", "kind": "", "metadata": {"name": "", "uid": "", "namespace": ""}}
    return workload(nobody, name, kind, **more) | {"metadata": {"name": name}}
