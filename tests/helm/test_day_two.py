"""A live release: old faults, and its own workloads."""

import time

import pytest
import yaml

from tests.support.api import eventually
from tests.support.helm import SNIPPET
from tests.support.kinds import condition, ready, stalled, unready
from tests.support.workloads import set_pods, unowned, workload

SETTINGS = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"name": "settings"},
    "data": {"a": "{{ .Values.fix }}"},
}
EXCUSED = "pending (preexisting)"


def next_second():
    """The server's times have steps of one second."""
    time.sleep(1.1)


@pytest.fixture
def running(api, helm, widgets, chart, live):
    """A deployed release with one ready Widget. Return how to upgrade it."""

    def install(values, *more):
        spec, labels = {"size": "{{ .Values.size }}"}, {"chart": "{{ .Values.version }}"}
        templates = [widgets.object("app", spec=spec, labels=labels), SETTINGS, *more]
        written = chart(
            {"preexisting": "warn"} | values, templates=templates, values={"size": "s", "fix": "a", "version": "a"}
        )
        installing = helm.deploy(written)
        api.set_status(live(), ready())
        installing.ends(0)
        return lambda *changes, flags=(): helm.deploy(
            written, "--set=waiter.timeout=6s", *(f"--set={each}" for each in changes), *flags
        )

    return install


@pytest.mark.parametrize("by", ["record", "annotations", "targets"])
def test_an_old_fault_does_not_block_its_hotfix(api, widgets, running, live, by):
    release = {"release": {"enabled": True, "by": by, "resources": [widgets.name]}}
    upgrade = running({"targets": [{"resource": widgets.name, "name": "app"}]} if by == "targets" else release)
    api.set_status(live(), unready())
    next_second()
    upgrade("fix=b", "version=b").ends(0, EXCUSED, "still provisioning")


def test_a_changed_object_still_fails_and_so_does_the_retry(api, widgets, running, live):
    upgrade = running({"release": {"enabled": True, "resources": [widgets.name]}})
    api.set_status(live(), unready())
    next_second()
    upgrading = upgrade("size=l")
    api.set_status(live(generation=2), stalled(2))
    upgrading.ends(1, "quota exceeded")
    next_second()
    upgrade("size=l", "fix=b").ends(1, "quota exceeded")


def test_what_breaks_after_the_release_began_still_fails(api, widgets, running, live, hook_says):
    upgrade = running({"release": {"enabled": True, "resources": [widgets.name]}})
    upgrading = upgrade("fix=b", "waiter.timeout=1m", "waiter.stableFor=30s")
    hook_says("ready: Widget")
    backdated = condition("Stalled", message="broke now", lastTransitionTime="2020-01-01T00:00:00Z")
    api.set_status(live(), {"conditions": [backdated]})
    upgrading.ends(1, "broke now")


def test_a_retry_after_a_rollback_excuses_nothing_that_the_first_try_broke(api, helm, running, live, hook_says):
    upgrade = running({})
    failing = upgrade("fix=b", "waiter.timeout=1m", "waiter.stableFor=30s", flags=[helm.rollback_flag])
    hook_says("ready: Widget")
    api.set_status(live(), stalled())
    failing.ends(1)
    # Helm 4's own wait may fail the rollback too, since the Widget is still broken.
    assert "rollback" in helm("history", "app").ends(0).out.lower()
    next_second()
    upgrade("fix=b").ends(1, "quota exceeded")


def test_a_gate_excuses_only_what_was_broken_before_a_revision_that_it_has_not_passed(api, helm3, widgets, chart, live):
    app = chart(snippet=None, templates=[widgets.object("app"), SETTINGS])
    values = "waiter.image.repository=waiter,waiter.release.name=app,waiter.preexisting=warn,waiter.timeout=6s"

    def release(fix, status=None):
        next_second()
        helm3.deploy(app, f"--set=fix={fix}").ends(0)
        if status:
            api.set_status(live(), status)
        return helm3.deploy(SNIPPET / "gate", f"--set={values}", release="gate")

    release("a", ready()).ends(0)
    api.set_status(live(), unready())
    release("b").ends(0, EXCUSED)
    api.set_status(live(), ready())
    release("c", stalled()).ends(1, "quota exceeded")
    release("d").ends(1, "quota exceeded")


def test_a_first_install_has_nothing_preexisting(helm, widgets, make, chart):
    make("outside", stalled())
    next_second()
    written = chart({"preexisting": "warn", "targets": [{"resource": widgets.name, "name": "outside"}]})
    for _ in ("the install", "its retry"):
        helm.deploy(written).ends(1, "quota exceeded")


def test_a_worker_that_was_broken_beneath_is_excused_and_not_given_up_on(api, namespace, widgets, running, live):
    upgrade = running({"release": {"enabled": True, "resources": [widgets.name]}})
    api.create(workload(live()))
    set_pods(api, namespace, "no-secret")
    time.sleep(2)
    upgrade("fix=b", "waiter.owned=true", "waiter.giveUpAfter=1s").ends(0, EXCUSED, "Deployment db", "> Pod db-")
    upgrade("fix=c", "waiter.owned=true", "waiter.giveUpAfter=1s", "waiter.preexisting=wait", "waiter.timeout=1m").ends(
        1, "gave up"
    )


def test_where_it_cannot_tell_it_waits_and_says_so(widgets, make, wait, offline_helm):
    make("a", unready())
    wait(f"{widgets.name}/a", "--preexisting=warn", "--timeout=0").ends(1, "cannot tell what came before")
    offline_helm("template", SNIPPET / "gate", "--set=waiter.preexisting=warn").ends(1, "set waiter.release.name")


@pytest.mark.parametrize("by", ["record", "annotations"])
def test_the_releases_own_workloads_are_held_and_diagnosed(api, helm, namespace, chart, by):
    written = chart(
        {"release": {"enabled": True, "by": by, "workloads": True}, "giveUpAfter": "2s"}, templates=[unowned()]
    )
    installing = helm.deploy(written)
    set_pods(api, namespace, "no-secret")
    installing.ends(1, "Deployment", "> Pod db-", "cannot start")
    api.delete(api.list("v1", "Pod", namespace, "labelSelector=app=db")[0], gracePeriodSeconds=0)
    upgrading = helm.deploy(written)
    set_pods(api, namespace, "ready")
    upgrading.ends(0)


def test_an_api_service_that_is_down_holds_its_release(api, helm, namespace, chart):
    spec = {"group": f"{namespace}.example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec |= {"service": {"name": "absent", "namespace": namespace}, "insecureSkipTLSVerify": True}
    service = {
        "apiVersion": "apiregistration.k8s.io/v1",
        "kind": "APIService",
        "metadata": {"name": f"v1.{spec['group']}"},
        "spec": spec,
    }
    try:
        written = chart({"release": {"enabled": True, "workloads": True}, "timeout": "5s"}, templates=[service])
        helm.deploy(written).ends(1, "ServiceNotFound")
    finally:
        api.delete(service)


def recipe(name):
    return yaml.safe_load((SNIPPET / f"examples/recipes/{name}.values.yaml").read_text())["waiter"]


def test_the_recipe_for_a_service_with_no_endpoint(api, helm, namespace, chart, hook_says):
    spec = {"selector": {"app": "app"}, "ports": [{"port": 80}], "clusterIP": "None"}
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app"}, "spec": spec}
    installing = helm.deploy(chart(recipe("service-endpoint"), templates=[service, unowned("app", nodeName="any")]))
    hook_says("no ready pod matches")
    (made,) = set_pods(api, namespace, "ready", "app")
    api.set_status(made, {"podIP": "192.0.2.1", "podIPs": [{"ip": "192.0.2.1"}]})
    installing.ends(0)


def test_the_recipe_for_an_autoscaler_below_its_minimum(api, helm, namespace, chart, hook_says):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "app"}
    spec = {"scaleTargetRef": target, "minReplicas": 2, "maxReplicas": 3}
    autoscaler = {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "app"},
        "spec": spec,
    }
    installing = helm.deploy(chart(recipe("autoscaler"), templates=[autoscaler, unowned("app")]))
    (first, *_) = eventually(lambda: api.list("v1", "Pod", namespace, "labelSelector=app=app"))
    api.set_status(first, {"phase": "Running", "conditions": [condition()]})
    hook_says("availableReplicas is 1, not 2")
    set_pods(api, namespace, "ready", "app")
    installing.ends(0)


def test_a_hook_that_starts_late_and_its_retry_both_give_the_operator_its_time(
    api, helm, widgets, chart, live, hook_says
):
    """Helm's own wait, or a failed attempt, can use up more than `settle` before the hook's first look."""
    values = {"release": {"enabled": True, "resources": [widgets.name]}, "settle": "4s"}
    written = chart(
        values, templates=[widgets.object("app", spec={"size": "{{ .Values.size }}"})], values={"size": "s"}
    )
    installing = helm.deploy(written)
    api.set_status(live(), {"conditions": [condition()]})
    installing.ends(0)
    helm.deploy(written, "--set=size=l", "--no-hooks").ends(0)
    time.sleep(5)
    retrying = helm.deploy(written, "--set=size=l")
    hook_says("must settle")
    api.set_status(live(generation=2), {"conditions": stalled()["conditions"]})
    retrying.ends(1, "quota exceeded")
