"""Known operators, whether the catalogue or the conventions judge them."""

import json
import math
import re

import jsonschema
import pytest

from tests.support.tools import ROOT
from tests.unit.cases import OPERATORS, build, judge, operator_cases, verdict
from waiter.readiness import catalogue
from waiter.readiness.belief import Clock, resolve
from waiter.readiness.criteria import Criteria, Traits
from waiter.resources.types import group_of


@pytest.mark.parametrize("operator", sorted({item["operator"] for item in OPERATORS}))
def test_verdicts(operator):
    cases = [(obj, state) for name, obj, state in operator_cases() if name == operator]
    assert cases
    for obj, state in cases:
        assert (found := verdict(obj)).state == state, f"{obj}: {found.reason}"


def held_for(obj, settle=None):
    return resolve(judge(obj, Criteria(settle=settle), Traits()), None, 0, Clock()).due


def test_a_slow_operator_settles_for_longer_unless_the_user_says_otherwise():
    workspace = build({"runStatus": "applied"}, "Workspace", "app.terraform.io/v1alpha1", generation=2)
    assert [held_for(workspace, settle) for settle in (None, 5)] == [60, 5]


def test_the_catalogue_fits_its_schema_and_every_entry_has_a_case():
    schema = json.loads((ROOT / "waiter/readiness/catalogue.schema.json").read_text())
    jsonschema.validate([entry.written for entry in catalogue.entries()], schema)
    used = [catalogue.find(group_of(obj), obj["kind"], obj) for _, obj, _ in operator_cases()]
    assert [entry.written for entry in catalogue.entries() if entry not in used] == []


def test_no_verdict_of_the_catalogue_shows_cel():
    for _, obj, _ in operator_cases():
        found = verdict(obj)
        assert not re.search("cel=|orValue|expression", found.reason + found.expected), found


def test_a_failure_quotes_the_field_that_holds_the_diagnosis():
    status = {"phase": "Cluster is unrecoverable and needs manual intervention", "phaseReason": "no pods are active"}
    cluster = build(status | {"conditions": "Ready=False"}, "Cluster", "postgresql.cnpg.io/v1")
    assert "no pods are active" in verdict(cluster).reason
    assert held_for(cluster) == 15, "it must last first"
    workspace = build({"runStatus": {"id": "run-7", "status": "errored"}}, "Workspace", "app.terraform.io/v1alpha2")
    assert "run-7" in verdict(workspace).reason


SOURCE = {"repoURL": "https://example.com", "chart": "web", "helm": {"releaseName": "web"}}
DESTINATION = {"server": "https://kubernetes.default.svc", "namespace": "prod"}


def application(spec=None, status=None, **more):
    judged = {"source": SOURCE, "destination": DESTINATION}
    healthy = {"sync": {"status": "Synced", "comparedTo": judged}, "health": {"status": "Healthy"}}
    return build(healthy | (status or {}), "Application", "argoproj.io/v1alpha1", judged | (spec or {})) | more


@pytest.mark.parametrize(
    "changed",
    [
        application({"destination": DESTINATION | {"namespace": "next"}}),
        application({"destination": {"name": "edge", "namespace": "prod"}}),
        application({"source": SOURCE | {"helm": {"releaseName": "next"}}}),
        application({"source": SOURCE | {"kustomize": {"namePrefix": "a-"}}}),
        application(operation={"sync": {}}),
    ],
)
def test_an_application_is_pending_until_argo_has_looked(changed):
    assert verdict(application()).state == "ready"
    assert (verdict(changed).state, "Argo CD has not" in verdict(changed).reason) == ("pending", True)


def test_an_application_quotes_its_failed_hook():
    results = [{"hookPhase": "Succeeded", "message": "created"}, {"hookPhase": "Failed", "message": "no disk"}]
    reason = verdict(
        application(status={"operationState": {"phase": "Failed", "syncResult": {"resources": results}}})
    ).reason
    assert ("no disk" in reason, "created" in reason) == (True, False)


@pytest.mark.parametrize(
    ("spec", "settle", "seconds"),
    [({}, None, 65), ({"interval": "40s"}, None, 45), ({"interval": "1s"}, None, 15), ({}, 3, 3), ({}, math.inf, 65)],
)
def test_a_canary_must_stay_ready_for_its_own_interval(spec, settle, seconds):
    canary = build("phase: Succeeded", "Canary", "flagger.app/v1beta1", {"analysis": spec})
    assert held_for(canary, settle) == seconds


def test_a_flicker_just_before_the_deadline_does_not_pass():
    good = judge(build("phase: Succeeded", "Canary", "flagger.app/v1beta1"), Criteria(), Traits())
    clock = Clock(timeout=60, last_call=58)
    assert resolve(good, None, 1, clock).due == 58
    assert resolve(good, None, 57, clock).due > 60


def test_a_reason_holds_neither_a_harmless_message_nor_only_the_generation():
    harmless = {"type": "Reconciled", "status": "True", "message": "nothing is selected"}
    status = {"conditions": [harmless, {"type": "Available", "status": "True"}], "replicas": 2, "updatedReplicas": 1}
    assert "nothing is selected" not in verdict(build(status, "Prometheus", "monitoring.coreos.com/v1")).reason
    constraint = build("byPod: [{observedGeneration: 1}]", "Labels", "constraints.gatekeeper.sh/v1beta1", generation=2)
    assert "enforced by each of Gatekeeper's pods" in verdict(constraint).reason


@pytest.mark.parametrize(
    ("obj", "said"),
    [
        (build(None, finalizers=["widget.example.com/finalizer"]), "its operator has seen it"),
        (build(None, finalizers=["foregroundDeletion"]), "its operator may not be running"),
        (build("{observedGeneration: 1, conditions: Ready=True}", generation=2), "check that it is running"),
        (build("conditions: Available=False/NotFound", spec={"paused": True}), "spec.paused is true"),
        (
            build("runStatus: {status: planned}", "Workspace", "app.terraform.io/v1alpha2", {"applyMethod": "manual"}),
            "waiting for a person",
        ),
    ],
)
def test_a_pending_object_names_the_likely_cause(obj, said):
    found = verdict(obj)
    assert (found.state, said in found.reason + found.hint) == ("pending", True), found
    assert "--ignore-generation" not in found.hint
