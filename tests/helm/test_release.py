"""Waiting for a whole release, from Helm's own record."""

import pytest
import yaml

from tests.support.helm import IMAGE, SNIPPET, Helm
from tests.support.kinds import Kind, ready

RELEASE = {"release": {"enabled": True}}


@pytest.mark.parametrize("driver", ["secret", "configmap"])
def test_every_custom_resource_of_the_release_is_waited_for(api, helm, widgets, chart, live, hook_says, driver):
    own, wide = Kind(), Kind("Gadget", scope="Cluster").install(api)
    templates = [
        own.object("own"),
        wide.object("wide"),
        widgets.object("by-group", annotations={"waiter/for": "jsonpath={.status.phase}=Odd"}),
        widgets.object("skipped", annotations={"waiter/skip": "true"}),
        widgets.object("hook", annotations={"helm.sh/hook": "pre-install"}),
        Kind("Templated").crd(),
        {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": "never"},
            "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]},
        },
    ]
    release = {
        "enabled": True,
        "apiGroups": [widgets.group],
        "resources": [{"resource": wide.name, "scope": "Cluster"}],
    }
    helm.environment["HELM_DRIVER"] = driver
    installing = helm.deploy(chart({"release": release}, templates=templates, crds=[own.crd()]))
    hook_says("for 5 targets")
    api.set_status(live("own", kind=own), ready())
    api.set_status(live("wide", kind=wide), ready())
    installing.keeps_running()
    api.set_status(live("by-group"), {"phase": "Odd"})
    installing.ends(0)


def test_a_kind_that_was_not_granted_names_the_setting_and_no_values_leak(helm, widgets, chart):
    written = chart(RELEASE | {"timeout": "6s"}, templates=[widgets.object("a")], values={"password": "hunter2"})
    done = helm.deploy(written).ends(1, f"add {widgets.name} to waiter.release.resources")
    assert "hunter2" not in done.err


def test_an_object_in_another_namespace_needs_that_namespace_named(api, helm, widgets, chart, live):
    other = api.namespace()
    written = chart({"release": {"enabled": True, "resources": [widgets.name]}}, templates=[widgets.object("a", other)])
    helm.deploy(written, "--set=waiter.timeout=6s").ends(1, f"add {other} to waiter.release.namespaces")
    api.set_status(live("a", where=other), ready())
    helm.deploy(written, f"--set=waiter.release.namespaces={{{other}}}").ends(0)


def test_the_record_may_be_in_another_namespace(api, helm, namespace, widgets, chart, live, wait, tmp_path):
    """Helm's command cannot keep its record apart as Flux does, so the record is moved and the hook applied."""
    storage = api.namespace()
    helm.deploy(chart(snippet=None, templates=[widgets.object("a")])).ends(0)
    (record,) = api.list("v1", "Secret", namespace)
    labels = record["metadata"]["labels"] | {"status": "pending-install"}
    api.create(record | {"metadata": {"name": record["metadata"]["name"], "namespace": storage, "labels": labels}})
    api.delete(record)
    wait("--release=app", "--revision=1", "--timeout=0").ends(1, "waiter.storageNamespace")
    wait("--release=app", f"--storage-namespace={storage}", "--timeout=0").ends(1, f"Widget {namespace}/a")

    api.set_status(live("a"), ready())
    written = chart({"storageNamespace": storage, "release": {"enabled": True, "resources": [widgets.name]}})
    for obj in Helm(helm.name, tmp_path).render(written, "-n", namespace):
        made = api.create(obj)
    assert made["kind"] == "Job"
    wait(f"job/{made['metadata']['name']}").ends(0)


def test_a_release_with_no_custom_resource_is_ready(helm, chart):
    helm.deploy(chart(RELEASE)).ends(0)


def test_a_crd_that_never_came_is_explained(helm, chart, wait):
    dropped, skipped = Kind(), Kind("Gadget")
    templates = [dropped.crd(annotations={"helm.sh/hook": "crd-install"})]
    helm.deploy(chart(snippet=None, templates=templates, crds=[skipped.crd()]), "--skip-crds").ends(0)
    wait("--release=app", f"{dropped.name}/a", "--timeout=0").ends(
        1, "templates/0.yaml makes its CRD with Helm 2's crd-install", "--skip-crds"
    )
    helm.deploy(chart({"crds": {"timeout": "5s"}}, crds=[skipped.crd()])).ends(
        1, skipped.name, "only on a first install"
    )


def test_the_output_of_helm_template_can_be_piped_in(api, helm, held, live, wait):
    chart = held()
    helm.deploy(chart, "--no-hooks").ends(0)
    running = wait("-f", "-", stdin=yaml.safe_dump_all(helm.render(chart))).says("for 1 target").says("no status yet")
    api.set_status(live(), ready())
    running.ends(0)


@pytest.mark.parametrize("by", ["record", "annotations"])
def test_the_gate_waits_for_the_release_that_it_names(api, helm, widgets, chart, live, hook_says, tmp_path, by):
    values = {"image": IMAGE, "release": {"enabled": True, "by": by, "resources": [widgets.name]}}
    (tmp_path / "gate.yaml").write_text(yaml.safe_dump({"waiter": values}))
    gate = [SNIPPET / "gate", "-f", tmp_path / "gate.yaml"]
    helm.deploy(*gate, release="gate").ends(1, "set waiter.release.name")
    gating = helm.deploy(*gate, "--set=waiter.release.name=app", release="gate")
    hook_says("release")
    helm.deploy(chart(snippet=None, templates=[widgets.object("app")])).ends(0)
    hook_says("it has no status yet")
    api.set_status(live(), ready())
    gating.ends(0)
