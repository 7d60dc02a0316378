import shutil

import pytest
import yaml

from tests.support.api import eventually
from tests.support.git import commit, serve_repository
from tests.support.helm import IMAGE, SNIPPET
from tests.support.kinds import Kind, ready, stalled, unready
from tests.support.process import Process
from tests.support.workloads import set_pods, unowned

RECIPES = SNIPPET / "examples/recipes"


def resize(api, release, size):
    api.patch(release, {"spec": {"values": {"size": size}}})


def test_a_release_is_held_passed_upgraded_and_failed_with_the_reason(api, flux, namespace, release, live, hook_says):
    made = release()
    hook_says("it has no status yet")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(), ready())
    flux.reaches(made, "InstallSucceeded")

    resize(api, made, "large")
    hook_says("the status is stale")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(generation=2), ready(2))
    flux.reaches(made, "UpgradeSucceeded")

    resize(api, made, "galactic")
    api.set_status(live(generation=3), stalled(3))
    flux.reaches(made, "UpgradeFailed")
    assert "stage targets: " in flux.events(made)
    assert f"Widget {namespace}/app: Stalled is True: quota exceeded" in flux.events(made)


def test_a_failed_upgrade_is_rolled_back_and_the_rollback_is_held(api, flux, release, live, hook_says):
    events = {"hook": {"events": ["post-install", "post-upgrade", "post-rollback"]}}
    made = release(events, upgrade={"disableWait": True, "remediation": {"remediateLastFailure": True}})
    api.set_status(live(), ready())
    flux.reaches(made, "InstallSucceeded")
    resize(api, made, "galactic")
    api.set_status(live(generation=2), stalled(2))
    assert live(generation=3)["spec"] == {"size": "small"}
    hook_says("the status is stale")
    assert flux.condition(made, "Remediated") == {}
    api.set_status(live(generation=3), ready(3))
    flux.reaches(made, "RollbackSucceeded", "Remediated")


def test_a_trial_passes_and_the_controller_lives(flux, release):
    made = release({"reportOnly": True, "timeout": "4s"})
    flux.reaches(made, "InstallSucceeded")
    assert "it has no status yet" in flux.events(made)


def test_no_ttl_turns_a_failure_into_a_success(flux, release):
    flux.reaches(release({"ttlSecondsAfterFinished": 0, "timeout": "4s"}), "InstallFailed")


def test_deleting_the_running_job_does_not_pass_the_release(api, flux, namespace, release, hook_says):
    made = release(timeout="20s")
    hook_says("it has no status yet")
    api.delete(api.list("batch/v1", "Job", namespace)[0], propagationPolicy="Background")
    flux.reaches(made, "InstallFailed")


def test_the_legacy_wait_puts_the_summary_into_the_releases_own_message(api, flux, release, live):
    legacy = {"waitStrategy": {"name": "legacy"}, "install": {"disableWait": False}}
    made = release({"report": {"jobStatus": True}, "timeout": "6s"}, **legacy)
    api.set_status(live(), unready(message="waiting for a disk"))
    assert "waiting for a disk" in flux.reaches(made, "InstallFailed")


def test_after_fluxs_timeout_the_hook_blames_that(flux, release, hook_says):
    made = release(timeout="8s")
    flux.reaches(made, "InstallFailed")
    assert eventually(lambda: hook_says("the HelmRelease's timeout"))


def plain_release(home, **spec):
    metadata = {"name": "shop", "namespace": home}
    return {
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": metadata,
        "spec": {"interval": "1h"} | spec,
    }


@pytest.mark.parametrize("has_a_target", [False, True])
def test_the_include_and_an_image_hold_pass_and_fail(api, flux, namespace, chart, live, hook_says, has_a_target):
    kind, home = Kind(), api.namespace() if has_a_target else namespace
    widget = kind.object("app", spec={"size": "{{ .Values.size }}"})
    published = flux.publish(chart(crds=[kind.crd()], templates=[widget], values={"size": "small"}), home)
    made = api.create(plain_release(home, chart=published, **({"targetNamespace": namespace} if has_a_target else {})))
    hook_says("it has no status yet")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(kind=kind), ready())
    flux.reaches(made, "InstallSucceeded")
    resize(api, made, "galactic")
    # Flux's own wait knows nothing of a phase, so only the hook can fail this.
    api.set_status(live(generation=2, kind=kind), {"observedGeneration": 2, "conditions": None, "phase": "Failed"})
    hook_says("status.phase is Failed")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(generation=2, kind=kind), stalled(2))
    assert "post-upgrade hooks failed" in flux.reaches(made, "UpgradeFailed")


def test_with_fluxs_own_wait_off_the_hook_stops_a_crashing_deployment(api, flux, namespace, chart):
    published = flux.publish(chart({"timeout": "8s"}, templates=[unowned()]), namespace)
    made = api.create(plain_release(namespace, chart=published, install={"disableWait": True}))
    set_pods(api, namespace, "crashing")
    assert "post-install" in flux.reaches(made, "InstallFailed")


def test_the_recipe_that_includes_the_hook_in_anothers_repository(
    api, flux, namespace, widgets, chart, live, hook_says, tmp_path
):
    shutil.copytree(chart(snippet=None, templates=[widgets.object("app")]), tmp_path / "shop/charts/shop")
    shutil.copytree(SNIPPET, tmp_path / "waiter/chart-snippet")
    repository, made = yaml.safe_load_all((RECIPES / "gitrepository-include.yaml").read_text())
    for name, spec in (("waiter", {"include": []}), ("shop", {})):
        commit(tmp_path / name)
        url = f"http://127.0.0.1:{serve_repository(tmp_path / name).server_port}/{name}"
        metadata = {"name": name, "namespace": namespace}
        api.create(repository | {"metadata": metadata, "spec": repository["spec"] | spec | {"url": url}})
        flux.reaches(repository | {"metadata": metadata}, "Succeeded", "Ready")
    made = api.create(made | {"metadata": metadata})
    hook_says("it has no status yet")
    api.set_status(live(), stalled())
    assert "post-install" in flux.reaches(made, "InstallFailed")


def test_the_recipe_that_passes_the_hook_through_extra_deploy(api, flux, namespace, widgets, chart, live, hook_says):
    extra = "{{- range .Values.extraDeploy }}\n---\n{{ tpl . $ }}\n{{- end }}\n"
    published = flux.publish(chart(snippet=None, templates=[widgets.object("app"), extra]), namespace)
    printed = Process(["sh", RECIPES / "extra-deploy.sh", SNIPPET / "templates/_waiter.tpl", "extraDeploy"]).ends(0).out
    api.create(yaml.safe_load(printed) | {"metadata": {"name": "waiter-hook", "namespace": namespace}})
    values = {"valuesFrom": [{"kind": "ConfigMap", "name": "waiter-hook"}], "values": {"waiter": {"image": IMAGE}}}
    made = api.create(plain_release(namespace, chart=published, **values))
    hook_says("it has no status yet")
    api.set_status(live(), stalled())
    assert "post-install" in flux.reaches(made, "InstallFailed")
