"""A real kubelet calls a container with no probe Ready whenever it runs, even between two crashes."""

import time

import pytest

from tests.support.api import eventually
from tests.support.kinds import ready
from tests.support.workloads import PROBED, UNPROBED, crash_again, pod_status, set_pods, workload

HELD = "has no readiness probe"
SIDECAR = {"name": "proxy", "image": "none", "restartPolicy": "Always"}


@pytest.fixture
def start(api, namespace, make):
    def started(kind="Deployment", **pod):
        made = api.create(workload(make("a", ready()), kind=kind, **{"containers": [UNPROBED]} | pod))
        (running,) = set_pods(api, namespace, "ready")
        eventually(lambda: api.get(made)["status"].get("availableReplicas"))
        return running

    return started


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_the_moments_between_two_crashes_pass_nothing(api, widgets, wait, start, kind):
    pod = start(kind)
    targets = (f"{widgets.name}/a", f"{kind}/db", f"pod/{pod['metadata']['name']}")
    waits = [each.says(HELD) for each in [wait(target) for target in targets]]
    crash_again(api, pod)
    for running in waits:
        running.says("keeps crashing")
    api.set_status(pod, pod_status("ready"))
    time.sleep(4)
    crash_again(api, pod)
    time.sleep(1)
    began = time.monotonic()
    api.set_status(pod, pod_status("ready"))
    time.sleep(8)
    for running in waits:
        running.keeps_running(0)
    for running in waits:
        running.ends(0)
    assert time.monotonic() - began >= 10
    time.sleep(1.5)
    for target in targets:  # it has now been up for long enough
        assert HELD not in wait(target).ends(0).err


def test_a_sidecar_counts(wait, start):
    start(containers=[PROBED], initContainers=[SIDECAR])
    wait("deployment/db").says(f"container proxy {HELD}")


@pytest.mark.parametrize("probe", ["readinessProbe", "startupProbe"])
def test_a_probe_is_believed_at_once(wait, start, probe):
    start(containers=[UNPROBED | {probe: PROBED["readinessProbe"]}])
    assert HELD not in wait("deployment/db").ends(0).err


def test_a_short_timeout_fails_nothing(wait, start):
    start()
    wait("deployment/db", "--timeout=0").ends(0, "the timeout cut this short")


@pytest.mark.parametrize("flag", ["--settle=0", "--for=condition=Available"])
def test_the_user_may_ask_for_less(wait, start, flag):
    start()
    assert HELD not in wait("deployment/db", flag).ends(0).err


def test_the_moments_between_two_crashes_do_not_put_off_giving_up(api, wait, start):
    pod = start()
    running = wait("deployment/db", "--give-up-after=8s").says(HELD)
    crash_again(api, pod)
    running.says("keeps crashing").keeps_running(4)
    api.set_status(pod, pod_status("ready"))
    running.keeps_running(4)
    crash_again(api, pod)
    running.ends(3, "gave up after 8s", within=6)
