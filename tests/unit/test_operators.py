"""Known operators, whether the catalogue or the conventions judge them."""

import pytest

from tests.unit.cases import OPERATORS, build, operator_cases, verdict
from waiter.readiness import catalogue
from waiter.readiness.criteria import Criteria, Traits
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


def test_every_entry_is_well_formed_names_its_source_and_has_a_case():
    used = [catalogue.find(group_of(obj), obj["kind"], obj) for _, obj, _ in operator_cases()]
    for entry in catalogue.entries():
        assert set(entry.written) <= {
            "operator",
            "source",
            "groups",
            "kinds",
            "when",
            "for",
            "failOn",
            "expected",
            "noStatus",
            "settle",
        }
        assert entry.written["source"].startswith("https://")
        assert entry.checks["for"] or entry.checks["failOn"] or entry.needs_no_status
        assert entry in used, entry.written
