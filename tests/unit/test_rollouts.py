"""A workload passes, fails or is left to a person by what its pods show."""

import math

import pytest

from tests.support.workloads import PROBED, UNPROBED, pod_status
from waiter.readiness.belief import Clock, resolve
from waiter.readiness.rollout import apply_to, with_pods
from waiter.readiness.workload import PodState, Workload
from waiter.rules.holds import Settle
from waiter.rules.verdict import State, Verdict

START = 1_800_000_000
NEVER = math.inf
ROLLING = {"rollingUpdate": {"maxUnavailable": 1}}
ON_DELETE = {"updateStrategy": {"type": "OnDelete"}}


def stamp(seconds):
    return f"2027-01-15T08:{seconds // 60:02}:{seconds % 60:02}Z"


def controller(kind, wanted, available, updated=None, containers=(PROBED,), status=None, **spec):
    updated = wanted if updated is None else updated
    spec = {"replicas": wanted, "strategy": ROLLING, "updateStrategy": ROLLING} | spec
    counts = {
        "replicas": wanted,
        "updatedReplicas": updated,
        "availableReplicas": available,
        "readyReplicas": available,
    }
    if kind == "DaemonSet":
        counts = {"desiredNumberScheduled": wanted, "updatedNumberScheduled": updated, "numberAvailable": available}
    return Workload.from_object(
        {
            "apiVersion": "apps/v1",
            "kind": kind,
            "metadata": {"name": "a", "uid": "a", "generation": 1},
            "spec": spec | {"template": {"spec": {"containers": list(containers)}}},
            "status": {"observedGeneration": 1} | counts | (status or {}),
        }
    )


def pod(uid, state, created=0, started=0, container=PROBED):
    status = pod_status(state if state in ("crashing", "no-image", "no-node", "no-secret") else "ready")
    if state in ("ready", "unready", "lost"):
        status["containerStatuses"][0] |= {
            "ready": state != "unready",
            "state": {"running": {"startedAt": stamp(started)}},
        }
        status["conditions"] = [{"type": "Ready", "status": str(state == "ready")}]
    elif state == "unreported":
        status = {"phase": "Pending"}
    spec = {"containers": [container]} | ({} if state == "no-node" else {"nodeName": "n1"})
    metadata = {"name": uid, "uid": uid, "creationTimestamp": stamp(created)}
    return PodState.from_object(
        {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}
    )


def pods(*states):
    return [
        pod(f"p{index}", each.removeprefix("old "))._replace(is_new=not each.startswith("old "))
        for index, each in enumerate(states)
    ]


def believe(*moments, timeout=math.inf, has_an_operator=False):
    """Each moment is a time, a workload and its pods. Return the last belief."""
    found = None
    for now, workload, its_pods in moments:
        own = Verdict(State.PENDING if workload.complaint else State.READY, workload.complaint)
        judged = with_pods(workload, its_pods, Settle.choose(None), has_an_operator=has_an_operator)
        found = resolve(apply_to(own, judged), found and found.memory, now, Clock(timeout, timeout - 2, START))
    return found


def passes_at(*moments, **more):
    found = believe(*moments, **more)
    return moments[-1][0] if found.now.state is State.READY else found.due if found.later else NEVER


@pytest.mark.parametrize(
    ("workload", "states", "when"),
    [
        (controller("DaemonSet", 3, 3), "ready,ready,ready", 0),
        (controller("DaemonSet", 3, 2), "ready,ready,unreported", 30),
        (controller("DaemonSet", 3, 2, updated=2), "ready,ready,old lost", 30),
        (controller("DaemonSet", 3, 2, updated=1), "ready,old ready,old lost", NEVER),
        (controller("DaemonSet", 3, 1), "ready,lost,lost", NEVER),
        (controller("DaemonSet", 1, 0), "unreported", NEVER),
        *(
            (controller("DaemonSet", 3, 2), f"ready,ready,{each}", NEVER)
            for each in ("crashing", "no-image", "no-node", "no-secret", "unready")
        ),
        (controller("DaemonSet", 3, 2), "ready,ready", NEVER),
        (controller("DaemonSet", 3, 2), "ready,ready,ready", NEVER),
        (controller("StatefulSet", 3, 2), "ready,ready,lost", NEVER),
        (
            controller("Deployment", 3, 2, strategy={"rollingUpdate": {"maxUnavailable": "25%"}}),
            "ready,ready,lost",
            NEVER,
        ),
        (
            controller("DaemonSet", 3, 2, updateStrategy={"rollingUpdate": {"maxUnavailable": "25%"}}),
            "ready,ready,lost",
            30,
        ),
        (controller("StatefulSet", 1, 0, **ON_DELETE), "unready", 30),
        (controller("StatefulSet", 1, 0, updated=0, **ON_DELETE), "old unready", 0),
        *(
            (controller("StatefulSet", 1, 0, **ON_DELETE), each, NEVER)
            for each in ("crashing", "no-image", "no-secret", "unreported", "")
        ),
        (controller("Deployment", 2, 0, updated=0, paused=True), "", 0),
        (controller("Deployment", 2, 1, paused=True), "old ready,crashing", NEVER),
    ],
)
def test_when_a_workload_that_stays_as_it_is_passes(workload, states, when):
    assert passes_at((0, workload, pods(*filter(None, states.split(","))))) == when


def test_the_lost_node_is_named_and_a_crash_comes_first():
    lost = believe((0, controller("DaemonSet", 3, 2), pods("ready", "ready", "unreported")))
    assert "node n1 may be lost" in lost.later.warning
    crashing = believe((0, controller("Deployment", 1, 1, status={"replicas": 2}), pods("old ready", "crashing")))
    assert crashing.now.reason.startswith("container app keeps crashing")


def test_a_pod_that_only_looked_lost_for_a_moment_is_still_awaited():
    workload = controller("DaemonSet", 2, 1)
    moments = [(now, workload, pods("ready", state)) for now, state in enumerate(("unreported", "unready"))]
    assert passes_at(*moments) == passes_at(*moments, timeout=25) == NEVER


def test_pods_that_take_turns_to_start_pass():
    workload = controller("Deployment", 4, 3)
    first, second = pods("ready", "ready", "ready", "unready"), pods("ready", "ready", "unready", "ready")
    assert passes_at((0, workload, first), (5, workload, second)) == 30


def test_an_operators_on_delete_workload_is_in_no_persons_hands():
    assert passes_at((0, controller("StatefulSet", 1, 0, **ON_DELETE), pods("unready")), has_an_operator=True) == NEVER


@pytest.mark.parametrize(("completed", "when"), [(5, 60), (59, 69)], ids=["added by scaling", "part of the rollout"])
def test_the_time_for_a_container_with_no_probe_runs_from_its_start(completed, when):
    done = {"type": "Progressing", "reason": "NewReplicaSetAvailable", "lastUpdateTime": stamp(completed)}
    workload = controller("Deployment", 2, 2, containers=[UNPROBED], status={"conditions": [done]})
    started = [pod(name, "ready", at, at, UNPROBED) for name, at in (("old", 0), ("young", 58))]
    assert passes_at((60, workload, started)) == when
