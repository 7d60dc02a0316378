"""Known operators, whether the catalogue or the conventions judge them."""

import json
import re

import jsonschema
import pytest

from tests.support.tools import ROOT
from tests.unit.cases import OPERATORS, build, operator_cases, verdict
from waiter.readiness import catalogue
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import believe
from waiter.readiness.precedence import judge
from waiter.resources.types import group_of


@pytest.mark.parametrize("operator", sorted({item["operator"] for item in OPERATORS}))
def test_verdicts(operator):
    cases = [(obj, state) for name, obj, state in operator_cases() if name == operator]
    assert cases
    for obj, state in cases:
        assert (found := verdict(obj)).state == state, f"{obj}: {found.reason}"


def test_a_slow_operator_settles_for_longer_unless_the_user_says_otherwise():
    workspace = build({"runStatus": "applied"}, "Workspace", "app.terraform.io/v1alpha1", generation=2)
    assert [judge(workspace, Criteria(settle=settle), Traits()).timing.delay for settle in (None, 5)] == [60, 5]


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
    assert believe(judge(cluster, Criteria(), Traits()))[0].state == "pending", "it must last before it counts"
    workspace = build({"runStatus": {"id": "run-7", "status": "errored"}}, "Workspace", "app.terraform.io/v1alpha2")
    assert "run-7" in verdict(workspace).reason
