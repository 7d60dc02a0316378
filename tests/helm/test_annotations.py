"""`release.by: annotations` under Helm."""

import pytest
import yaml

from tests.support.kinds import Kind, ready
from tests.support.workloads import owned_by


@pytest.fixture
def marked(chart, widgets):
    def write(templates, **values):
        release = {"enabled": True, "by": "annotations", "resources": [widgets.name]}
        return chart({"release": release} | values, templates=templates)

    return write


def test_only_the_releases_own_objects_are_waited_for(api, helm, namespace, widgets, make, marked, live, hook_says):
    make("unrelated")
    make("anothers", annotations={"meta.helm.sh/release-name": "other", "meta.helm.sh/release-namespace": namespace})
    chart = marked([widgets.object("app")])
    installing = helm.deploy(chart)
    hook_says("for 1 target")
    parent = api.set_status(live(), ready())
    installing.ends(0)

    api.create(widgets.object("child", annotations=parent["metadata"]["annotations"], **owned_by(parent)))
    helm.deploy(chart).ends(0)

    adopted = api.patch(parent, {"metadata": owned_by(make("owner")), "status": None}, "operator")
    api.set_status(adopted, {"conditions": [{"type": "Ready", "status": "False"}]})
    helm.deploy(chart, "--set=waiter.timeout=4s").ends(1, f"Widget {namespace}/app")


def test_finding_nothing_is_not_ready(helm, marked):
    unlisted = Kind("Gadget")
    helm.deploy(marked([unlisted.crd()], timeout="4s")).ends(1, "no object is marked", "waiter.release.resources")


def test_it_reads_no_secret_and_renders_the_same_at_every_revision(helm, widgets, marked):
    chart = marked([widgets.object("app")])
    hooks = []
    for _ in range(2):
        helm.deploy(chart, "--no-hooks").ends(0)
        hooks.append(helm("get", "hooks", "app").ends(0).out)
    assert hooks[0] == hooks[1]
    assert "kind: Job" in hooks[0]
    assert "secrets" not in hooks[0]


def test_plan_names_a_kind_that_the_list_lacks(offline_helm, widgets, marked, waiter):
    rendered = offline_helm.render(marked([widgets.object("app"), Kind("Gadget", "example.org").object("b")]))
    waiter("plan", "-f", "-", stdin=yaml.safe_dump_all(rendered)).ends(2, "add gadgets.example.org to")
