"""Which good news is enough, and which trouble it may excuse."""

import pytest

from tests.unit.cases import build, closed, crd_for, verdict


@pytest.mark.parametrize(
    ("counts", "spec", "state"),
    [
        ({"replicas": 3}, {"replicas": 3}, "pending"),
        ({}, {"replicas": 3}, "pending"),
        ({"instances": 2}, {}, "pending"),
        ({"replicas": 3, "readyReplicas": 3}, {"replicas": 3}, "ready"),
        ({}, {}, "ready"),
    ],
)
def test_a_ready_count_that_is_left_out_is_zero_also_beside_a_summary(counts, spec, state):
    obj = build(counts | {"conditions": "Available=True"}, spec=spec)
    declared = dict.fromkeys(("replicas", "readyReplicas", "instances", "readyInstances"), "integer")
    assert verdict(obj, crd_for(obj, closed(conditions="array", **declared))).state == state
    assert verdict(obj, crd_for(obj, closed(conditions="array", replicas="integer"))).state == "ready"


@pytest.mark.parametrize("spec", [{"running": False}, {"replicas": 0}, {"hibernate": True}])
def test_a_stop_counts_once_the_operator_has_seen_it_and_a_pause_at_once(spec):
    def state(observed, **more):
        return verdict(
            build({"observedGeneration": observed, "phase": "Running"}, spec=spec | more, generation=5)
        ).state

    assert [state(4), state(5), state(4, paused=True)] == ["pending", "ready", "ready"]


@pytest.mark.parametrize(
    ("reason", "state"),
    [
        *((each, "pending") for each in ("QuotaExceeded", "SecretNotFound", "Forbidden", "PodsRejected", "NoLicense")),
        *((each, "ready") for each in ("MinimumReplicasUnavailable", "NoReplicas", "ScaledToZero", "VMINotExists")),
    ],
)
def test_zero_replicas_excuse_only_the_lack_of_replicas(reason, state):
    assert verdict(build(f"conditions: Ready=False/{reason}", spec={"replicas": 0})).state == state


@pytest.mark.parametrize("kind", ["Backup", "SchemaMigration", "TestRun"])
@pytest.mark.parametrize(
    "status", ["conditions: Accepted=True", "conditions: Valid=True Synced=True", "phase: Admitted"]
)
def test_a_run_that_has_only_been_taken_on_has_not_ended(kind, status):
    assert (verdict(build(status, kind)).state, verdict(build(status)).state) == ("pending", "ready")
    assert verdict(build("conditions: Accepted=True Complete=True", kind)).state == "ready"


@pytest.mark.parametrize(
    ("obj", "said"),
    [
        (build("{conditions: Ready=True, lastError: timed out}"), "status.lastError is timed out"),
        (build("{conditions: Ready=True, a: {id: 1, b: {state: Failed}}}"), "status.a.b.state is Failed"),
        (build("{conditions: Ready=True Active=False/NoLoad}"), ""),
        (
            build(
                "{conditions: Ready=True Synced=True, atProvider: {connectionState: {status: Failed}}}",
                version="argocd.crossplane.io/v1",
            ),
            "connectionState",
        ),
    ],
)
def test_trouble_that_ready_excuses_is_a_warning(obj, said):
    found = verdict(obj)
    assert (found.state, bool(found.warning), said in found.warning) == ("ready", bool(said), True)


@pytest.mark.parametrize("flag", ["autoScaling", "failFast", "retryOnFailure", "ignoreErrors", "deletionProtection"])
def test_a_flag_that_is_a_setting_is_no_trouble(flag):
    assert verdict(build({flag: True, "conditions": "Ready=True@1"})).state == "ready"


def test_a_flag_that_repeats_the_spec_is_a_setting():
    status = {"rebalancing": True, "conditions": "Ready=True@1"}
    assert [verdict(build(status, spec=spec)).state for spec in ({"rebalancing": True}, {})] == ["ready", "pending"]


def entry(phase, second, **more):
    return {"phase": phase, "at": f"2026-01-01T00:00:0{second}Z"} | more


@pytest.mark.parametrize(
    ("listed", "state"),
    [
        ([entry("Pending", 0), entry("Running", 9)], "ready"),
        ([entry("Running", 9), entry("Failed", 0, message="no disk")], "ready"),
        ([entry("Running", 0), entry("Failed", 9)], "pending"),
        ([entry("Pending", 0, name="a"), entry("Running", 9, name="b")], "pending"),
    ],
)
def test_only_the_latest_of_a_list_of_past_phases_counts(listed, state):
    assert verdict(build({"phase": "Running", "conditions": "Ready=True", "phaseChanges": listed})).state == state


def test_a_route_with_a_dropped_rule_says_so():
    parent = {
        "parentRef": {"name": "g"},
        "conditions": "Accepted=True ResolvedRefs=True Programmed=True PartiallyInvalid=True",
    }
    route = build({"parents": [parent]}, "HTTPRoute", "gateway.networking.k8s.io/v1", {"parentRefs": [{"name": "g"}]})
    assert verdict(route).reason.startswith("PartiallyInvalid is True")
