"""Overrides, optional objects, and a hook that only reports."""

from tests.support.api import eventually
from tests.support.kinds import Kind, ready, stalled
from tests.support.workloads import set_pods, workload


def test_exceptions_for_the_objects_of_a_release(api, helm, widgets, chart, live, hook_says):
    unread = Kind("Policy").install(api)
    templates = [
        unread.object("never-ready"),
        *(widgets.object(name) for name in ("optional", "exists", "replaced", "waited-for")),
        widgets.object("annotated", annotations={"waiter/optional": "true"}),
    ]
    values = {
        "release": {"enabled": True, "resources": [widgets.name]},
        "targets": [{"resource": widgets.name, "name": "replaced", "for": "create"}],
        "overrides": [
            {"resource": unread.name, "skip": True},
            {"resource": widgets.name, "name": "optional", "optional": True},
            {"resource": widgets.name, "name": "exists", "for": ["create"]},
            {"resource": widgets.name, "name": "misspelt", "skip": True},
        ],
    }
    installing = helm.deploy(chart(values, templates=templates))
    api.set_status(live("optional"), stalled())
    hook_says("misspelt fits nothing")
    installing.keeps_running(2)
    api.set_status(live("waited-for"), ready())
    installing.ends(0)


def test_report_only_passes_the_release_and_helm_prints_the_log(api, helm, held, live):
    installing = helm.deploy(held({"reportOnly": True}))
    api.set_status(live(), stalled())
    installing.ends(0, "deployed", "quota exceeded", "reportOnly is set")


def test_owned_holds_a_release_with_the_charts_own_permissions(api, helm, namespace, held, live):
    installing = helm.deploy(held({"owned": True, "timeout": "10s"}))
    api.create(workload(made := live()))
    set_pods(api, namespace, "no-image")
    api.set_status(made, ready())
    installing.ends(1, "but it owns Deployment db", "ImagePullBackOff")


def test_a_refusal_names_the_setting_that_cures_it(api, helm, widgets, chart):
    wide = Kind("Wide", scope="Cluster").install(api)
    targets = [{"resource": f"widget.{widgets.group}", "name": "a"}, {"resource": wide.name, "name": "other"}]
    values = {"targets": targets, "timeout": "5s"}
    done = helm.deploy(chart(values, templates=[wide.object("a")])).ends(
        1, f"`resource: {widgets.name}`", "add `scope: Cluster`"
    )
    assert "release.apiGroups" not in done.err
    assert "a Role in namespace" not in done.err
    assert eventually(lambda: api.get(wide.object("a")))
