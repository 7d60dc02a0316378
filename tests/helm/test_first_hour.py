"""Umbrella charts, strict schemas, a security review, and an image that cannot be pulled."""

import json

import pytest
import yaml

from tests.support.api import eventually
from tests.support.helm import IMAGE, SNIPPET, of_stage, write_chart
from tests.support.kinds import ready, stalled
from tests.support.workloads import pod_status

SNIPPETS = pytest.mark.parametrize("snippet", ["dependency", "copied"])


def waiting_jobs(rendered):
    """For each, whether it only reports."""
    jobs = [obj for obj in of_stage(rendered) if obj["kind"] == "Job"]
    return sorted("--report-only" in job["spec"]["template"]["spec"]["containers"][0]["args"] for job in jobs)


@pytest.fixture
def umbrella(chart, widgets):
    def write(shared, own=None, snippet="dependency"):
        parent = chart(own, snippet=snippet if own else None, values={"global": {"waiter": shared}})
        for name in ("one", "two"):
            write_chart(parent / "charts" / name, templates=[widgets.object(name)], snippet=snippet)
        return parent

    return write


@SNIPPETS
def test_the_global_switches_reach_every_subchart_unless_it_has_its_own(offline_helm, umbrella, snippet):
    def jobs(shared, *flags):
        return waiting_jobs(offline_helm.render(umbrella(shared, snippet=snippet), *flags))

    assert jobs({}) == [False, False]
    assert jobs({"enabled": False}) == []
    assert jobs({"enabled": False}, "--set=one.waiter.enabled=true") == [False]
    assert jobs({"reportOnly": True}) == [True, True]
    assert jobs({"reportOnly": True}, "--set=one.waiter.reportOnly=false") == [False, True]


def test_one_hook_of_the_umbrella_gates_all_its_subcharts(api, helm, umbrella, live):
    written = umbrella({"enabled": False}, {"enabled": True})
    assert waiting_jobs(helm.render(written)) == [False]
    installing = helm.deploy(written)
    api.set_status(live("one"), ready())
    api.set_status(live("two"), stalled())
    installing.ends(1, "two", "quota exceeded")


@SNIPPETS
def test_a_strict_schema_needs_one_line(offline_helm, chart, snippet):
    written = chart(snippet=snippet)
    schema = {"additionalProperties": False, "properties": {"global": {}}}
    (written / "values.schema.json").write_text(json.dumps(schema))
    offline_helm("template", written).ends(1, "waiter")
    schema["properties"]["waiter"] = {"type": "object"}
    (written / "values.schema.json").write_text(json.dumps(schema))
    assert waiting_jobs(offline_helm.render(written))


def test_the_copied_file_needs_no_key_of_its_own(offline_helm, chart):
    written = chart(snippet="copied")
    (written / "values.yaml").write_text(json.dumps({"global": {"waiter": {"image": IMAGE}}}))
    (written / "values.schema.json").write_text(
        json.dumps({"additionalProperties": False, "properties": {"global": {}}})
    )
    assert waiting_jobs(offline_helm.render(written))


def test_the_values_for_a_security_review_have_no_wildcard_and_no_secret(api, helm, widgets, chart, live):
    assert "every custom API group" in helm("template", chart()).ends(0).out
    recipe = (SNIPPET / "examples/recipes/least-rbac.values.yaml").read_text()
    values = yaml.safe_load(recipe.replace("certificates.cert-manager.io", widgets.name))["waiter"]
    written = chart(values, templates=[widgets.object("app")])
    assert "every custom API group" not in helm("template", written).ends(0).out
    rules = [rule for obj in helm.render(written, "--validate") for rule in obj.get("rules", ())]
    assert {each for rule in rules for each in rule["resources"]}.isdisjoint({"*", "secrets"})
    assert {each for rule in rules for each in rule["verbs"]} == {"get", "list", "watch"}
    installing = helm.deploy(written)
    api.set_status(live(), stalled())
    installing.ends(1, "quota exceeded")


def test_why_gives_the_off_switch_for_a_hook_whose_image_cannot_be_pulled(api, helm3, namespace, chart, waiter):
    written = chart({"podSpec": {"nodeName": "elsewhere"}})
    installing = helm3.deploy(written, "--timeout=5s")
    api.set_status(eventually(lambda: api.list("v1", "Pod", namespace))[0], pod_status("no-image"))
    installing.ends(1)
    waiter("why", "app", kubeconfig=api.kubeconfig(namespace)).ends(0, "--set waiter.enabled=false")
    helm3.deploy(written, "--set=waiter.enabled=false").ends(0)
