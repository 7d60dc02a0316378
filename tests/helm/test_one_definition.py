"""The template and the waiter accept and refuse the same targets, and give each kind the same scope."""

import json

import pytest

from waiter.base.errors import InputError
from waiter.plan.document import from_mapping
from waiter.plan.model import Flags
from waiter.plan.plan import Plan
from waiter.resources.builtin import BUILT_IN

NAMED = {"resource": "widgets.example.com", "name": "a"}
PROBE = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
BAD_TARGETS = [
    {"crd": "Widget"},
    {"resource": "customresourcedefinitions.apiextensions.k8s.io", "name": "Widget"},
    {"crd": "widgets.example.com", "name": "a"},
    {"resource": "widgets.example.com", "all": True, "minCount": -1},
    {"resource": "widgets.example.com", "all": "yes"},
    {"resource": "widgets.example.com", "admits": {"kind": "Widget"}},
    {"resource": "widgets.example.com", "admits": PROBE, "for": ["create"]},
    *(
        NAMED | mistake
        for mistake in (
            {"minCount": 2},
            {"for": ["served"]},
            {"for": ["delete", "create"]},
            {"for": "condition=Complete,Failed"},
            {"failOn": ["delete"]},
            {"fields": ["spec.a"]},
            {"name": "a/b"},
            {"name": ""},
            {"namespace": "Prod"},
            {"selector": "a=b"},
            {"settle": "soon"},
            {"scope": "cluster"},
            {"unknown": "maybe"},
            {"owned": "yes"},
        )
    ),
]
BAD = [
    *({"targets": [target]} for target in BAD_TARGETS),
    {"targets": [NAMED], "timeout": "1m", "stableFor": "2m"},
    {"targets": [NAMED], "overrides": [NAMED]},
    {"targets": [NAMED], "overrides": [NAMED | {"for": "served"}]},
    {"targets": [NAMED], "healthCheckExprs": [{"apiVersion": "example.com/v1"}]},
]


@pytest.mark.parametrize("snippet", ["dependency", "copied"])
def test_both_refuse(offline_helm, chart, snippet):
    for values in BAD:
        with pytest.raises(InputError):
            Plan.of([from_mapping(values)], Flags(), lambda: "default")
        assert offline_helm("template", chart(values, snippet=snippet)).popen.wait() == 1, values


def test_a_name_that_comes_out_empty_is_refused(offline_helm, chart):
    written = chart({"targets": [NAMED | {"namespace": "{{ .Values.absent }}"}]})
    offline_helm("template", written).ends(1, "comes out empty")


def test_every_built_in_kind_gets_the_same_role_from_both(offline_helm, chart, waiter):
    def scopes(roles):
        rules = ((role["kind"], rule) for role in roles if role["kind"].endswith("Role") for rule in role["rules"])
        return {(kind, *rule["apiGroups"], *rule["resources"]) for kind, rule in rules if "watch" in rule["verbs"]}

    values = {"targets": [{"resource": each.name, "all": True} for each in BUILT_IN]}
    printed = json.loads(waiter("rbac", "--config=-", "-o", "json", stdin=json.dumps(values)).ends(0).out)["items"]
    assert scopes(printed) == scopes(offline_helm.render(chart(values)))
    assert ("ClusterRole", "certificates.k8s.io", "certificatesigningrequests") in scopes(printed)
