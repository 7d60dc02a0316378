"""Healthy objects that look unready, each beside one that is."""

import json

import pytest

from tests.unit.cases import build, judge, verdict
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.order import Order, Version
from waiter.rules.checks import Goal

STALE = "observedGeneration: 1"


@pytest.mark.parametrize(
    ("spec", "status", "state"),
    [
        # A stamp that lags while the spec asks for a stop, or for nothing.
        ({"hibernate": True}, f"{{{STALE}, phase: Hibernated}}", "ready"),
        ({"stopped": True}, f"{{{STALE}, conditions: Stopped=True}}", "ready"),
        ({"stopped": True}, f"{{{STALE}, phase: Running}}", "pending"),
        ({"managementState": "Unmanaged"}, f"{{{STALE}, phase: Running}}", "ready"),
        ({"unmanaged": True}, f"{{{STALE}, phase: Running}}", "ready"),
        ({"managementState": "Managed"}, f"{{{STALE}, phase: Running}}", "pending"),
        # A resting state.
        ({}, "{phase: UploadReady, conditions: Ready=False Running=True}", "ready"),
        ({}, "{phase: WaitForFirstConsumer, conditions: Bound=False Ready=False}", "ready"),
        ({}, "{phase: WaitForFirstConsumer, conditions: Running=False/Error}", "pending"),
        ({}, f"{{{STALE}, phase: UploadReady}}", "pending"),
        # An unknown condition beside a fresh Ready.
        ({}, "conditions: Ready=True@2 ErrorFree=True", "ready"),
        ({}, "conditions: Ready=True@2 ErrorBudgetTracked=True", "ready"),
        ({}, "conditions: Ready=True@2 FailureDomainsSpread=True", "ready"),
        ({}, "conditions: Admitted=True UnservableInFutureVersions=True/ValidationFailed", "ready"),
        ({}, "conditions: Ready=True@2 ErrorFree=False", "pending"),
        ({}, "conditions: Ready=True@2 ErrorDetected=True", "pending"),
        ({}, "conditions: Ready=True@2 SyncFailed=True", "pending"),
        ({}, "conditions: Ready=True@2 FailedScheduling=True", "pending"),
        # Readiness one level down.
        ({}, "{generated: false, conditionStatus: {ready: true}}", "ready"),
        ({}, "{readiness: {conditions: Ready=True}}", "ready"),
        ({}, "{generated: true, conditionStatus: {ready: false}}", "pending"),
    ],
)
def test_verdict(spec, status, state):
    assert verdict(build(status, spec=spec, generation=2)).state == state


def test_a_fenced_instance_is_named():
    status = "{instances: 3, readyInstances: 2, conditions: Ready=True}"
    fenced = build(status, "Cluster", "postgresql.cnpg.io/v1", annotations={"cnpg.io/fencedInstances": '["a-1"]'})
    assert "fenced" in verdict(fenced).reason


def test_a_pod_that_has_completed_can_never_be_running():
    goal = Goal.parse(["jsonpath={.status.phase}=Running"])
    states = [verdict(build({"phase": each}, "Pod", "v1"), goal=goal).state for each in ("Pending", "Succeeded")]
    assert states == ["pending", "failed"]


def by_kopf(status=None, handled=None, **progress):
    annotations = {"example.com/last-handled-configuration": json.dumps({"spec": handled})} if handled else {}
    if progress:
        annotations["example.com/on_update"] = json.dumps({"retries": 1, "success": False, "failure": False} | progress)
    return build(status, spec={"id": 2}, generation=5, annotations=annotations)


@pytest.mark.parametrize(
    ("obj", "state", "said"),
    [
        (by_kopf(None, {"id": 2}), "ready", "has handled this spec"),
        (by_kopf("on_create: {id: x, success: true}", {"id": 2}), "ready", "has handled this spec"),
        (by_kopf(None, {"id": 2}, success=True), "ready", "has handled this spec"),
        (by_kopf("on_create: {success: false}", {"id": 2}), "pending", "success is false"),
        (by_kopf("phase: Hatch", {"id": 2}), "pending", "cannot tell"),
        (by_kopf("conditions: Ready=True", {"id": 1}), "pending", "has not handled this spec"),
        (by_kopf("conditions: Ready=True", {"id": 1}, message="no such item"), "pending", "retried: no such item"),
        (by_kopf(None, None, failure=True, message="denied"), "pending", "has failed: denied"),
    ],
)
def test_kopfs_annotations(obj, state, said):
    found = verdict(obj)
    assert (found.state, said in found.reason) == (state, True), found


@pytest.mark.parametrize(("second", "state"), [(1, "ready"), (3, "pending")])
def test_a_permanent_error_of_kopfs_counts_if_it_came_after_the_spec(second, state):
    obj = by_kopf(None, {"id": 2})
    obj["metadata"]["managedFields"] = [{"fieldsV1": {"f:spec": {}}, "time": "2026-01-01T00:00:02Z"}]
    event = {"message": "Handler 'on_update' failed permanently: no", "lastTimestamp": f"2026-01-01T00:00:0{second}Z"}
    assert judge(obj, Criteria(), Traits(errors=[event])).state == state


@pytest.mark.parametrize(
    ("before", "after", "is_an_answer"),
    [
        ({"checked": "2026-01-01T00:00:01Z"}, {"checked": "2026-01-01T00:00:06Z"}, False),
        ({"note": "ok at 2026-01-01 00:00:01"}, {"note": "ok at 2026-01-01 00:00:06"}, False),
        ({"lastHeartbeat": 1767225601}, {"lastHeartbeat": 1767225606}, False),
        ({"size": 1}, {"size": 2}, True),
    ],
)
def test_a_heartbeat_is_no_answer(before, after, is_an_answer):
    first, second = (Version.from_object(build(each, generation=2), has_subresource=True) for each in (before, after))
    order = Order(first, changed=5.0).then(second)
    assert (order.has_answered, order.changed == 5.0) == (is_an_answer, not is_an_answer)
