"""What a verdict rests on: the schema, a state that the spec asks for, a run's end, and what nothing understands."""

import math

import pytest

from tests.support.kinds import OPEN
from tests.unit.cases import build, closed, crd_for, judge, operator_cases, verdict
from waiter.readiness.case import Case
from waiter.readiness.crd import served_versions
from waiter.readiness.criteria import Criteria, Traits, Unknown
from waiter.readiness.needs import find_owning, needs_the_schema
from waiter.readiness.owned import with_workloads
from waiter.readiness.shape import ANY_SHAPE, StatusContent
from waiter.rules.checks import Goal, parse_check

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
        (closed(id="string", hasAddress="boolean"), "id: w-1", "pending"),
        (closed(id="string", replicas="integer"), "{id: w-1, replicas: 1}", "pending"),
        (COUNTED, "{phase: Running, replicas: 3}", "pending"),
        (COUNTED, "phase: Running", "pending"),
        (COUNTED, "{phase: Running, replicas: 3, readyReplicas: 3}", "status"),
        (COUNTED, "{conditions: Ready=True, replicas: 3}", "pending"),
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


@pytest.mark.parametrize(
    ("status", "is_needed"),
    [("conditions: Ready=True", False), ("conditions: Ready=False", False), (None, True), ("phase: Running", True)],
)
def test_the_schema_is_asked_for_only_where_the_operator_gives_no_summary(status, is_needed):
    assert needs_the_schema(Case.build(build(status), Criteria(), Traits())) is is_needed


@pytest.mark.parametrize("use_catalogue", [True, False])
def test_a_verdict_that_needs_no_schema_never_looks_at_one(use_catalogue):
    cases = [
        Case.build(obj, Criteria(use_catalogue=use_catalogue), Traits(shape=None)) for _, obj, _ in operator_cases()
    ]
    needless = [case for case in cases if not needs_the_schema(case)]
    assert len(needless) > 100
    for case in needless:
        assert judge(*case[:3]) == judge(case.obj, case.criteria, Traits())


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


@pytest.mark.parametrize("doubt", ["", "its schema may not be read"])
def test_a_lesser_sign_is_proof_only_beside_its_schema(doubt):
    found = judge(build("phase: Running"), Criteria(), Traits(shape=ANY_SHAPE._replace(doubt=doubt)))
    assert (found.state, found.proven, found.warning) == ("ready", not doubt, doubt)


def test_a_pass_that_the_catalogue_warns_of_is_unproven():
    status = "{observedGeneration: 2, workspaceID: ws-1, runStatus: {status: applied}}"
    found = verdict(build(status, "Workspace", "app.terraform.io/v1alpha2", generation=2))
    assert (found.state, found.proven, "nothing shows that a run" in found.warning) == ("ready", False, True)


def test_each_condition_that_a_pass_rests_on_must_be_fresh():
    assert verdict(build("conditions: Available=True@2 Healthy=True@1", generation=2)).rule == "freshness"


@pytest.mark.parametrize(("observed", "is_stale"), [(2, True), (3, False), (4, False)])
def test_without_the_subresource_the_status_may_be_one_generation_behind(observed, is_stale):
    obj = build(f"conditions: Ready=True@{observed}", generation=4)
    assert (judge(obj, Criteria(), Traits(has_status_subresource=False)).rule == "freshness") is is_stale


@pytest.mark.parametrize(("settle", "state"), [(10, "ready"), (math.inf, "pending")])
def test_an_owner_of_nothing_with_no_word_of_its_own_passes_only_by_settling(settle, state):
    obj = build(None)
    shape = ANY_SHAPE._replace(holds=StatusContent.NOTHING)
    case = Case.build(obj, Criteria(owned=True, settle=settle), Traits(shape=shape))
    own = judge(*case[:3])
    assert with_workloads(own, find_owning(case, own), []).state == state


@pytest.mark.parametrize(("kind", "version", "goal"), [("Widget", "a.b/v1", ["delete"]), ("Job", "batch/v1", [])])
def test_owned_is_not_for_what_must_go_or_is_built_in(kind, version, goal):
    case = Case.build(build(None, kind, version), Criteria(Goal.parse(goal), owned=True), Traits())
    assert not find_owning(case, judge(*case[:3]))


@pytest.mark.parametrize(
    ("criteria", "group", "kind", "is_enough"),
    [
        (Criteria(), "", "ConfigMap", True),
        (Criteria(), "apps", "Deployment", False),
        (Criteria(), "example.com", "Widget", False),
        (Criteria(Goal.parse(["create"])), "example.com", "Widget", True),
        (Criteria(Goal.parse(["create"]), fail_on=(parse_check("condition=Broken"),)), "example.com", "Widget", False),
    ],
)
def test_only_the_metadata_is_read_where_no_rule_needs_more(criteria, group, kind, is_enough):
    assert criteria.needs_only_metadata(group, kind) is is_enough


def test_the_main_version_of_a_crd_is_the_stored_one():
    crd = crd_for(build(None, version="example.com/v2"), OPEN)
    crd["spec"]["versions"] += [crd["spec"]["versions"][0] | {"name": name, "storage": False} for name in ("v1", "v3")]
    assert served_versions(crd) == ["v2", "v1", "v3"]


@pytest.mark.parametrize(("strategy", "expected"), [("Halted", "paused"), ("Always", "pending"), ("Manual", "pending")])
def test_only_the_exact_value_of_a_switch_stops_the_wait(strategy, expected):
    assert outcome(verdict(build(None, spec={"runStrategy": strategy}))) == expected


@pytest.mark.parametrize(("goal", "expected"), [([], "paused"), (["condition=Ready"], "pending")])
def test_a_pause_counts_beside_an_example_but_not_beside_a_rule(goal, expected):
    obj = build("phase: Orbit", spec={"paused": True})
    assert outcome(verdict(obj, like=({"phase": "Cruise"},), goal=Goal.parse(goal))) == expected
