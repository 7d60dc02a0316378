"""Gating a chart that knows nothing of the waiter: `plan` and the gate chart."""

import json
import re

import pytest
import yaml

from tests.support.helm import IMAGE, SNIPPET, example
from tests.support.kinds import OPEN, Kind, ready
from tests.support.proxy import Proxy
from tests.unit.cases import closed

SETTINGS = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"name": "{{ .Release.Name }}"},
    "data": {"on": "0755"},
}


def with_status(schema):
    return {"type": "object", "properties": {"spec": OPEN} | ({"status": schema} if schema else {})}


def test_plans_values_are_enough_for_the_first_release(api, helm, namespace, widgets, chart, live, waiter, hook_says):
    other, wide = (
        api.namespace(),
        Kind("Wide", scope="Cluster", schema=with_status(closed(conditions="array"))).install(api),
    )
    own = Kind("Silent", schema=with_status(None))
    templates = [widgets.object("a", other), wide.object(namespace), own.object("a"), SETTINGS]
    manifest = (
        helm("template", "app", chart(snippet=None, templates=templates, crds=[own.crd()]), "--include-crds")
        .ends(0)
        .out
    )

    def plan(*flags, given=manifest):
        return waiter("plan", "-f", "-", *flags, stdin=given, kubeconfig=api.kubeconfig(namespace))

    plan().ends(
        0,
        f"{own.name} (1): ready once it exists",
        f"{wide.name} (1): by the conventions, from status.conditions\n",
        f"{widgets.name} (1): by the conventions\n  may never be recognised",
        f"To do without: {{resource: {widgets.name}",
    )
    values = yaml.safe_load(plan("-o", "values").ends(0).out)["waiter"]
    assert set(values) == {"release"}

    def gated(given):
        return chart(given | {"settle": "1s"}, templates=templates, crds=[own.crd()])

    short = helm("template", "app", gated(values | {"release": {"enabled": True}}), "--include-crds").ends(0).out
    plan(given=short).ends(
        2, f"add {{resource: {wide.name}, scope: Cluster}}", f"add {other} to waiter.release.namespaces"
    )
    plan(given=helm("template", "app", gated(values), "--include-crds").ends(0).out).ends(0)
    installing = helm.deploy(gated(values))
    api.set_status(live("a", where=other), ready())
    hook_says("it has no status yet")
    api.set_status(live(namespace, kind=wide), ready())
    installing.ends(0)


def test_plan_gives_the_schema_of_a_new_crd_a_moment_to_be_published(api, namespace, waiter):
    late = Kind("Late", schema=with_status(closed(conditions="array"))).install(api)
    with Proxy(api) as proxy:
        struck = proxy.withhold_schemas(1)
        kubeconfig = api.kubeconfig(namespace, server=proxy.url)
        done = waiter("plan", "-f", "-", stdin=json.dumps(late.object("a")), kubeconfig=kubeconfig)
        done.ends(0, f"{late.name} (1): by the conventions, from status.conditions\n")
        assert struck


def test_plan_keeps_the_schemas_that_it_got_when_others_are_never_published(api, namespace, waiter):
    schema = with_status(closed(conditions="array"))
    *never, known = kinds = [Kind(schema=schema) for _ in range(5)]
    for kind in kinds:
        api.create(kind.crd())
    manifest = json.dumps([kind.install(api).object("a") for kind in kinds])
    with Proxy(api) as proxy:
        proxy.withhold_schemas(1000, lambda exchange: known.group not in exchange.path)
        done = waiter("plan", "-f", "-", stdin=manifest, kubeconfig=api.kubeconfig(namespace, server=proxy.url))
        done.ends(0, f"{known.name} (1): by the conventions, from status.conditions\n")
    assert done.out.count("its schema is not known") == len(never)


def test_plan_says_what_it_had_to_guess(waiter):
    objects = [Kind(name, "example.com").object("a") for name in ("Policy", "ClusterThing")]
    done = waiter("plan", "-f", "-", stdin=json.dumps(objects))
    done.ends(0, "taken to be policies.example.com, and namespaced", "clusterthings.example.com, and cluster-scoped")


def test_the_gate_chart_installs_as_it_is(api, helm, hook_says, tmp_path):
    late = Kind()
    helm.deploy(SNIPPET / "gate").ends(1, "would wait for nothing")
    (tmp_path / "values.yaml").write_text(json.dumps({"waiter": {"image": IMAGE, "targets": [{"crd": late.name}]}}))
    installing = helm.deploy(SNIPPET / "gate", "-f", tmp_path / "values.yaml")
    hook_says("does not exist yet")
    late.install(api)
    installing.ends(0)


def test_plan_reads_whatever_helm_prints(waiter):
    printed = "Pulled: a\nDigest: b\n---\n{}\n---\n{apiVersion: a.io/v1, kind: Thing, metadata: {name: a, name: a}}"
    waiter("plan", "-f", "-", stdin=printed).ends(0, "things.a.io (1)")


@pytest.mark.parametrize(("timeout", "warns"), [("4m", True), ("20m", False)])
def test_plan_says_when_the_timeout_is_shorter_than_the_operator_needs(offline_helm, waiter, tmp_path, timeout, warns):
    rendered = offline_helm.render(example("workspace", tmp_path), f"--set=waiter.timeout={timeout}")
    done = waiter("plan", "-f", "-", stdin=yaml.safe_dump_all(rendered)).ends(0, "timeout: 10m")
    assert ("shorter than the operator" in done.err) == warns


def test_the_override_that_the_summary_prints_gates_the_next_upgrade(api, helm, widgets, chart, live, hook_says):
    def deploy(values, size):
        return helm.deploy(chart(values, templates=[widgets.object("app", spec={"size": size})]))

    installing = deploy({"unknown": "fail", "settle": "1s"}, "small")
    api.set_status(live(), {"observedGeneration": 1, "phase": "Cruise"})
    printed = re.search(r"waiter.overrides: (\{.*?\]\})", installing.ends(1).err)[1]
    upgrading = deploy({"overrides": [yaml.safe_load(printed)]}, "large")
    api.set_status(live(generation=2), {"observedGeneration": 2, "phase": "Climb"})
    hook_says("status.phase is Climb")
    api.set_status(live(generation=2), {"phase": "Cruise"})
    upgrading.ends(0)
