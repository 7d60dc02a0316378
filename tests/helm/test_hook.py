"""The main job: real Helm, a real Job, the image, and only the generated RBAC."""

import pytest

from tests.support.api import eventually
from tests.support.kinds import ready, stalled, unready


@pytest.mark.both_helms
def test_an_install_and_an_upgrade_are_held_until_the_resource_is_ready(api, helm, held, live, hook_says, leftovers):
    chart = held({"networkPolicy": {"enabled": True}})
    installing = helm.deploy(chart, "--wait")
    hook_says("it has no status yet")
    installing.keeps_running()
    api.set_status(live(), ready())
    installing.ends(0, "deployed")

    upgrading = helm.deploy(chart, "--set=size=large", "--wait=legacy" if helm.name == "helm4" else "--wait")
    hook_says("status.observedGeneration is 1, but the generation is 2")
    upgrading.keeps_running()
    api.set_status(live(generation=2), ready(2))
    upgrading.ends(0, "deployed")
    eventually(lambda: not leftovers())


def test_a_missing_prerequisite_stops_an_upgrade_before_anything_changes(helm, widgets, held, live):
    helm.deploy(held({"enabled": False})).ends(0)
    chart = held({"targets": [], "timeout": "5s", "prerequisites": [{"crd": f"widgts.{widgets.group}"}]})
    helm.deploy(chart, "--set=size=large").ends(1, "pre-upgrade", "does not exist yet", f"did you mean {widgets.name}?")
    assert live()["spec"] == {"size": "small"}


@pytest.mark.both_helms
def test_a_failure_says_why_in_helms_output_and_can_be_fixed(api, helm, namespace, held, live, leftovers):
    chart = held()
    installing = helm.deploy(chart, "--set=waiter.timeout=7s")
    api.set_status(live(), unready(message="waiting for a disk"))
    installing.ends(1, "not ready after 7", f"Widget {namespace}/app", "waiting for a disk")
    assert helm.status() == "failed"
    job, pod = sorted(leftovers(), key=lambda obj: obj["kind"])
    assert (job["kind"], job["spec"]["ttlSecondsAfterFinished"], pod["kind"]) == ("Job", 86400, "Pod")

    upgrading = helm.deploy(chart, "--set=size=huge")
    api.set_status(live(generation=2), stalled(2, "no such size"))
    upgrading.ends(1, f"failed: Widget {namespace}/app", "no such size")

    fixing = helm.deploy(chart, "--set=size=large")
    api.set_status(live(generation=3), ready(3))
    fixing.ends(0)
    eventually(lambda: not leftovers())


def test_an_evicted_pod_is_replaced(api, helm, held, live, hook_says):
    installing = helm.deploy(held())
    first = hook_says("no status yet")
    api.call(
        "POST",
        f"{api.path(first)}/eviction",
        {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": first["metadata"]["name"]}},
    )
    eventually(lambda: hook_says("no status yet")["metadata"]["uid"] != first["metadata"]["uid"])
    api.set_status(live(), ready())
    installing.ends(0)
