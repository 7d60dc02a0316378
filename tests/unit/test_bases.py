"""What a verdict rests on: the schema, a state that the spec asks for, a run's end, and what nothing understands."""

import pytest

from tests.support.kinds import OPEN
from tests.unit.cases import build, closed, crd_for, verdict
from waiter.readiness.criteria import Criteria, Traits, Unknown
from waiter.readiness.precedence import judge
from waiter.rules.checks import Goal
from waiter.rules.verdict import Gap

FACTS = closed(id="string", lastCheckTime="string", error="string", message="string")
COUNTED = closed(phase="string", replicas="integer", readyReplicas="integer", conditions="array")
RUN = closed(startTime="string", finishTime="string", failed="array", prepared="boolean")


def outcome(found):
    return found.basis if found.state == "ready" else found.state


@pytest.mark.parametrize(
    ("schema", "status", "expected"),
    [
        (None, None, "existence"),
        ({"type": "object"}, None, "existence"),
        ({"type": "object"}, {}, "existence"),
        (OPEN, None, "pending"),
        ({"type": "object", "additionalProperties": {"type": "string"}}, None, "pending"),
        (FACTS, None, "pending"),
        (FACTS, "{id: w-1, lastCheckTime: '2026-01-01T00:00:00Z'}", "written"),
        (FACTS, "{id: w-1, error: no quota}", "pending"),
        (FACTS, "{id: w-1, message: the quota is used up}", "pending"),
        (FACTS | OPEN, "id: w-1", "pending"),
        (closed(id="string", colour="string"), "id: w-1", "pending"),
        (closed(id="string", synced="boolean"), "id: w-1", "pending"),
        (closed(id="string", replicas="integer"), "{id: w-1, replicas: 1}", "pending"),
        (COUNTED, "{phase: Running, replicas: 3}", "pending"),
        (COUNTED, "phase: Running", "pending"),
        (COUNTED, "{phase: Running, replicas: 3, readyReplicas: 3}", "status"),
        (COUNTED, "{conditions: Ready=True, replicas: 3}", "status"),
        (COUNTED, "{replicas: 3, readyReplicas: 3}", "pending"),
        (closed(phase="string", ready="boolean"), "phase: Running", "pending"),
    ],
)
def test_the_schema_says_what_silence_means(schema, status, expected):
    obj = build(status)
    assert outcome(verdict(obj, crd_for(obj, schema))) == expected


def test_facts_must_be_written_for_this_spec():
    obj = build("{id: w-1, observedGeneration: 1}", generation=2)
    assert verdict(obj, crd_for(obj, closed(id="string", observedGeneration="integer"))).rule == "freshness"


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("startTime: a", "pending"),
        ("{startTime: a, finishTime: b}", "written"),
        ("{finishTime: b, failed: [a]}", "pending"),
    ],
)
def test_a_run_with_only_facts_needs_its_finish(status, expected):
    obj = build(status, "DiskBackup")
    assert outcome(verdict(obj, crd_for(obj, RUN), unknown=Unknown.PASS)) == expected


@pytest.mark.parametrize("status", ["conditions: Ready=True", "phase: Failed"])
def test_the_schema_is_not_asked_for_when_nothing_hangs_on_it(status):
    assert judge(build(status), Criteria(), Traits(shape=None)).rule == "conventions"


@pytest.mark.parametrize("status", [None, "phase: Running"])
def test_a_verdict_that_hangs_on_the_schema_is_pending_and_asks_for_it(status):
    found = judge(build(status), Criteria(unknown=Unknown.PASS), Traits(shape=None))
    assert (found.state, found.gap) == ("pending", Gap.SCHEMA)


@pytest.mark.parametrize(
    ("spec", "status", "expected"),
    [
        ({"suspend": True}, None, "paused"),
        ({"suspend": True}, "{observedGeneration: 6, conditions: Ready=True@6}", "paused"),
        ({"paused": True}, "{phase: Paused, conditions: Ready=False/ReconcilePaused}", "paused"),
        ({"suspend": True}, "conditions: Ready=False/InstallFailed", "pending"),
        ({"suspend": True}, "{observedGeneration: 7, conditions: Stalled=True}", "failed"),
        ({"suspend": False}, "phase: Suspended", "pending"),
        ({"replicas": 0}, "conditions: AllReplicasReady=False/ScaledToZero Available=False/NoEndpoints", "paused"),
        ({"replicas": 0}, "conditions: Reconciled=False", "pending"),
        ({"replicas": 0}, "conditions: Ready=False/ReconcileError", "pending"),
        ({"replicas": 0}, "{replicas: 3, conditions: Ready=False}", "pending"),
        ({"stopped": True, "replicas": 3}, "{phase: Stopped, readyReplicas: 0}", "paused"),
        ({"runStrategy": "Halted"}, "{printableStatus: Stopped, conditions: Ready=False/VMINotExists}", "paused"),
    ],
)
def test_a_state_that_the_spec_asks_for(spec, status, expected):
    found = verdict(build(status, spec=spec, generation=7))
    assert outcome(found) == expected
    assert expected != "paused" or (found.warning and not found.proven)


def test_an_annotation_pauses_only_in_its_operators_domain_or_once_obeyed():
    def judged(key, status=None):
        return outcome(verdict(build(status, annotations={key: "true"})))

    assert judged("scaling.example.com/paused") == "paused"
    assert judged("other.io/paused") == "pending"
    assert judged("other.io/paused", "conditions: Synced=False/ReconcilePaused") == "paused"


@pytest.mark.parametrize(
    ("version", "kind", "spec", "status", "expected"),
    [
        (
            "apps/v1",
            "Deployment",
            {"paused": True},
            "{observedGeneration: 1, replicas: 1, availableReplicas: 1}",
            "paused",
        ),
        ("apps/v1", "Deployment", {"paused": True}, "{observedGeneration: 1, replicas: 1}", "pending"),
        ("apps/v1", "StatefulSet", {"replicas": 0}, "{observedGeneration: 1}", "paused"),
        ("apps/v1", "StatefulSet", {"replicas": 0}, "{observedGeneration: 1, replicas: 1}", "pending"),
        ("batch/v1", "Job", {"suspend": True}, "conditions: Suspended=True", "pending"),
        ("example.com/v1", "TrainingJob", {"suspend": True}, "phase: Suspended", "pending"),
        ("example.com/v1", "JobSet", {"suspend": True}, "conditions: Suspended=True", "pending"),
        ("sparkoperator.k8s.io/v1beta2", "SparkApplication", {"suspend": True}, None, "pending"),
    ],
)
def test_workloads_can_be_paused_and_runs_cannot(version, kind, spec, status, expected):
    assert outcome(verdict(build(status, kind, version, spec))) == expected


def test_nothing_excuses_a_users_own_rule():
    goal = Goal.parse(["condition=Ready"])
    for obj in (build(None, spec={"suspend": True}), build("phase: Cruise")):
        assert verdict(obj, crd_for(obj, None), goal=goal, unknown=Unknown.PASS).state == "pending"


@pytest.mark.parametrize(
    ("kind", "spec", "status", "state"),
    [
        ("ImageBuild", {}, "{phase: Failed, completionTime: a}", "failed"),
        ("ImageBuild", {}, "{conditions: Succeeded=False, finishedAt: a}", "failed"),
        ("ImageBuild", {}, "phase: Failed", "pending"),
        ("ImageBuild", {}, "{phase: Failing, completionTime: a}", "pending"),
        ("ImageBuild", {"retries": 3}, "{phase: Failed, completionTime: a}", "pending"),
        ("DiskBackup", {"schedule": "@daily"}, "{phase: Failed, completionTime: a}", "pending"),
        ("Widget", {}, "{phase: Failed, completionTime: a}", "pending"),
    ],
)
def test_a_run_has_failed_only_once_it_has_ended_for_good(kind, spec, status, state):
    assert verdict(build(status, kind, spec=spec)).state == state


@pytest.mark.parametrize(("policy", "expected"), [("wait", "pending"), ("pass", "assumed"), ("fail", "failed")])
def test_unknown_is_only_for_a_status_that_is_there_and_shows_no_trouble(policy, expected):
    def judged(obj, *crds):
        return outcome(verdict(obj, *crds, unknown=Unknown(policy)))

    assert judged(build("phase: Cruise")) == expected
    unspoken = build("id: w-1")
    assert judged(unspoken, crd_for(unspoken, closed(id="string", conditions="array"))) == "pending"
    assert judged(build("{phase: Cruise, observedGeneration: 1}", generation=2)) == "pending"
    assert {judged(build(status)) for status in (None, "phase: Error", "phase: Defragmenting")} == {"pending"}
