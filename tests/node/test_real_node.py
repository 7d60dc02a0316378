"""The real image on a real kubelet, under PodSecurity `restricted`. With RECORD=1, it saves the pods' statuses."""

import json
import os
import time

import pytest

from tests.node.guest import REGISTRY
from tests.support.api import eventually
from tests.support.careless_operator import RESTRICTED, CarelessOperator
from tests.support.helm import write_chart
from tests.support.kinds import Kind, ready
from tests.support.workloads import RECORDED

SLOW = 600
GOOD = f"{REGISTRY}/app:good"
HOOK = {"image": {"registry": REGISTRY, "repository": "waiter"}, "resources": {"limits": {"cpu": "2"}}}


@pytest.fixture
def deploy(helm, tmp_path):
    def start(kind, specs, **values):
        targets = [{"resource": kind.name, "name": name} for name in specs]
        templates = [kind.object(name, spec=spec) for name, spec in specs.items()]
        chart = write_chart(tmp_path / "app", HOOK | {"targets": targets} | values, templates=templates)
        return helm.deploy(chart, f"--timeout={SLOW}s")

    return start


@pytest.fixture(scope="module")
def databases(api):
    kind = Kind("Database").install(api)
    with CarelessOperator(api, kind):
        yield kind


@pytest.fixture
def record(api, namespace):
    def save(label, name, sign):
        def shows_it():
            status = api.call("GET", f"/api/v1/namespaces/{namespace}/pods/{name}-0")["status"]
            return sign in json.dumps(status) and status

        status = eventually(shows_it, SLOW)
        if os.environ.get("RECORD"):
            saved = json.loads(RECORDED.read_text()) if RECORDED.exists() else {}
            kept = {key: status[key] for key in ("phase", "conditions", "containerStatuses") if key in status}
            for container in kept.get("containerStatuses", ()):
                for key in ("volumeMounts", "user", "resources"):  # they must agree with the spec of the pod
                    container.pop(key, None)
            RECORDED.write_text(json.dumps(saved | {label: kept}, indent=1, sort_keys=True) + "\n")

    return save


def running_hook(api, namespace, said, other_than=""):
    def find():
        time.sleep(1)
        pods = api.list("v1", "Pod", namespace, "fieldSelector=status.phase=Running&labelSelector=job-name")
        logs = ((pod, api.send("GET", f"{api.path(pod)}/log").data.decode()) for pod in pods)
        return next((pod for pod, log in logs if said in log and pod["metadata"]["name"] != other_than), None)

    return eventually(find, SLOW)


def test_an_install_is_held_and_an_evicted_hook_is_replaced(api, namespace, widgets, deploy):
    installing = deploy(widgets, {"a": {"size": 1}})
    first = running_hook(api, namespace, "it has no status yet")
    name = first["metadata"]["name"]
    api.call(
        "POST",
        f"{api.path(first)}/eviction",
        {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}},
    )
    running_hook(api, namespace, "it has no status yet", other_than=name)
    installing.keeps_running()
    api.set_status(widgets.object("a", namespace), ready())
    installing.ends(0, "deployed", within=SLOW)


def test_a_good_image_passes_and_a_bad_one_fails_the_upgrade(databases, deploy, record):
    deploy(databases, {"db": {"image": GOOD}}).ends(0, "deployed", within=SLOW)
    record("ready", "db", '"ready": true')
    upgrading = deploy(databases, {"db": {"image": f"{REGISTRY}/app:bad"}}, timeout="90s")
    upgrading.ends(1, "UPGRADE FAILED", "StatefulSet db > Pod db-0", "ImagePullBackOff", within=SLOW)
    record("no-image", "db", "ImagePullBackOff")


def test_a_crash_loop_an_unschedulable_pod_and_a_missing_secret_are_each_named(
    namespace, databases, deploy, record, waiter, helm
):
    specs = {
        "crashing": {"image": GOOD, "command": ["/busybox", "sh", "-c", "exit 3"]},
        "huge": {"image": GOOD, "resources": {"requests": {"cpu": "64"}}},
        "secretive": {"image": GOOD, "envFrom": [{"secretRef": {"name": "absent"}}]},
    }
    said = (
        "Pod crashing-0: container app keeps crashing (CrashLoopBackOff), last with exit code 3",
        f"kubectl logs -n {namespace} crashing-0 -c app --previous",
        "Pod huge-0: no node fits",
        "Insufficient cpu",
        'secret "absent" not found',
    )
    printed = [each.replace('"', r"\"") for each in said] if helm.name == "helm4" else said  # it quotes the log
    deploy(databases, specs, owned=True, timeout="120s").ends(1, *printed, within=SLOW)
    waiter("why", "app", kubeconfig=helm.environment["KUBECONFIG"]).ends(0, *said)  # from the termination message
    record("crashing", "crashing", "CrashLoopBackOff")
    record("no-node", "huge", "Unschedulable")
    record("no-secret", "secretive", "CreateContainerConfigError")


def test_it_gives_up_on_a_crash_loop_and_quotes_its_last_lines(api, namespace, databases, deploy):
    """It has no probe, so the kubelet calls it Ready for the seconds before each crash."""
    script = "/busybox sleep 3; echo schema $((40 + 2)) is unknown; exit 3"
    crashing = {"image": GOOD, "command": ["/busybox", "sh", "-c", script]}
    values = {"giveUpAfter": "20s", "rbac": {"logs": True}, "report": {"events": True}}
    deploy(databases, {"db": crashing}, **values).ends(1, "gave up after 20s", "schema 42 is unknown", within=SLOW)
    events = json.dumps(api.list("v1", "Event", namespace))
    assert "gave up after 20s" in events
    assert "schema 42" not in events


def test_it_gives_up_on_a_volume_whose_secret_is_missing(databases, deploy):
    volumes = [{"name": "tls", "secret": {"secretName": "absent"}}]
    mounting = {"image": GOOD, "volumes": volumes, "volumeMounts": [{"name": "tls", "mountPath": "/tls"}]}
    installing = deploy(databases, {"db": mounting}, giveUpAfter="20s")
    installing.ends(1, "gave up after 20s", 'secret "absent" not found', within=SLOW)


def test_a_hook_that_starts_long_after_its_timeout_still_passes(api, namespace, databases, deploy):
    """The kubelet counts a pod's deadline from before its init containers and its image pull."""
    slow = {"name": "slow", "image": GOOD, "command": ["/busybox", "sleep", "100"], "securityContext": RESTRICTED}
    began = time.monotonic()
    deploy(databases, {"db": {"image": GOOD}}, timeout="60s", podSpec={"initContainers": [slow]}).ends(0, within=SLOW)
    assert time.monotonic() - began > 60 + 30


def test_why_names_a_hook_whose_image_is_wrong(api, namespace, widgets, deploy, waiter, helm):
    installing = deploy(widgets, {"a": {"size": 1}}, image={"registry": REGISTRY, "repository": "absent"})
    eventually(lambda: "ImagePull" in str(api.list("v1", "Pod", namespace)), SLOW)
    waiter("why", "app", kubeconfig=helm.environment["KUBECONFIG"]).ends(0, "not started", "cannot pull the image")
    installing.popen.kill()
