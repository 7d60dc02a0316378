"""The files under chart-snippet/examples/, run as docs/recipes.md says."""

import os
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually
from tests.support.helm import SNIPPET, example, write_chart
from tests.support.kinds import Kind, ready, stalled
from tests.support.process import Process
from tests.support.webhook import Webhook

RECIPES = SNIPPET / "examples/recipes"


def absent(api, kind):
    api.delete(kind.crd())
    eventually(lambda: not api.get(kind.crd()))
    return kind


@pytest.fixture
def widget(api):
    """The examples' own kind, not installed."""
    return absent(api, Kind(group="example.com"))


def test_the_demo():
    said = ("The Widget has no status.", "The Widget has Ready=True.", "there is no size galactic")
    Process([sys.executable, "-m", "tests.demo"]).ends(0, *said, within=240)


def test_the_flux_recipe_fits_fluxs_own_crd_and_the_chart(api, offline_helm, tmp_path):
    exported = Process([tools.tool("flux"), "install", "--export", "--components=helm-controller"]).ends(0).out
    (crd,) = (obj for obj in yaml.load_all(exported, yaml.CSafeLoader) if obj["kind"] == "CustomResourceDefinition")
    api.get(crd) or api.create(crd)
    release = yaml.safe_load((RECIPES / "flux-helmrelease.yaml").read_text())
    release["metadata"]["namespace"] = "default"
    assert api.call("POST", f"{api.path(release, named=False)}?dryRun=All&fieldValidation=Strict", release)
    (tmp_path / "values.yaml").write_text(yaml.safe_dump(release["spec"]["values"]))
    jobs = [
        obj
        for obj in offline_helm.render(example("widget", tmp_path), "-f", tmp_path / "values.yaml")
        if obj["kind"] == "Job"
    ]
    longest = max(job["spec"]["template"]["spec"]["activeDeadlineSeconds"] for job in jobs)
    assert 15 * 60 < longest < int(release["spec"]["timeout"].removesuffix("m")) * 60


@pytest.mark.parametrize(("values", "jobs"), [("argo-cd", 1), ("from-kubectl-wait", 2)])
def test_values_recipes_render(offline_helm, tmp_path, values, jobs):
    rendered = offline_helm.render(example("widget", tmp_path), "-f", RECIPES / f"{values}.values.yaml")
    assert sum(obj["kind"] == "Job" for obj in rendered) == jobs
    assert "argocd" not in str(rendered)


def test_rollback_on_failure_deletes_what_was_waited_for(api, helm, held, live, hook_says):
    installing = helm.deploy(held(), helm.rollback_flag)
    hook_says("no status yet")
    failed = api.set_status(live(), stalled())
    installing.ends(1)
    assert api.get(failed) is None


def test_recovery_from_a_failed_upgrade_by_rollback(api, helm, held, live):
    chart = held()
    helm.deploy(chart, "--no-hooks").ends(0)
    upgrading = helm.deploy(chart, "--set=size=huge")
    api.set_status(live(generation=2), stalled(2))
    upgrading.ends(1)
    helm("rollback", "app", "1").ends(0)
    assert live(generation=3)["spec"] == {"size": "small"}


def test_cert_manager_in_stages(api, helm, live, hook_says, tmp_path):
    """A stand-in subchart brings the two CRDs, and the test plays the webhook and the controller."""
    issuer, certificate = (absent(api, Kind(name, "cert-manager.io")) for name in ("Issuer", "Certificate"))
    chart = example("cert-manager", tmp_path)
    subchart = write_chart(chart / "charts/cert-manager", snippet=None, templates=[issuer.crd(), certificate.crd()])
    (subchart / "Chart.yaml").write_text("{apiVersion: v2, name: cert-manager, version: 1.15.0}")
    with Webhook(api, issuer.install(api)) as webhook:
        absent(api, issuer)
        installing = helm.deploy(chart)
        hook_says("failed calling webhook")
        webhook.mode = "allow"
        hook_says("no status yet")
        for kind in (issuer, certificate):
            installing.keeps_running(0.5)
            api.set_status(live(kind=kind), ready())
        installing.ends(0)
    helm("uninstall", "app").ends(0)


def test_an_uninstall_is_stopped_while_objects_remain(api, helm, namespace, chart, widget):
    made = api.create(widget.install(api).object("remaining", namespace))
    helm.deploy(chart(), "-f", RECIPES / "pre-delete.values.yaml", "--set=waiter.stages.unused.timeout=5s").ends(0)
    helm("uninstall", "app").ends(1, f"Widget {namespace}/remaining", "delete these first")
    api.delete(made)
    absent(api, widget)
    helm("uninstall", "app").ends(0)


def test_the_script_waits_for_a_late_crd_between_two_releases(api, helm, widget, live, tmp_path):
    operator = write_chart(tmp_path / "operator", snippet=None)
    app = write_chart(tmp_path / "app", snippet=None, templates=[widget.object("app")])
    helm.deploy(app).ends(1, "no matches for kind")
    path = os.pathsep.join([str(Path(helm.program).parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    running = Process([RECIPES / "two-steps.sh", operator, app], helm.environment | {"PATH": path}).says(
        "not served yet"
    )
    api.create(widget.crd())
    running.ends(0)
    assert live(kind=widget)


def test_a_later_hook_waits_for_a_late_crd(api, helm, widget, live, hook_says, tmp_path):
    installing = helm.deploy(example("later-hook", tmp_path))
    hook_says("not served yet")
    api.create(widget.crd())
    hook_says("no status yet")
    api.set_status(live(kind=widget), ready())
    installing.ends(0)


def test_the_init_containers_arguments_work_under_its_role(api, namespace, widget, wait):
    for obj in yaml.safe_load_all((RECIPES / "init-container.yaml").read_text()):
        obj["metadata"]["namespace"] = namespace
        pod = api.create(obj)
    _, *arguments = pod["spec"]["initContainers"][0]["args"]
    running = wait(*arguments, token=api.token_for(namespace, "app")).says("not served yet")
    api.create(widget.install(api).object("db", namespace, ready()))
    running.ends(0)
