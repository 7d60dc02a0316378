"""The include and an image, with no other value."""

import copy

import pytest

from tests.support.kinds import Kind, ready, stalled, with_fields
from tests.support.workloads import set_pods, unowned


@pytest.mark.both_helms
def test_the_whole_release_is_held_passed_and_failed(api, helm, namespace, widgets, chart, live, hook_says):
    workload = unowned()
    workload["spec"]["template"]["spec"]["containers"][0]["image"] = "{{ .Values.image }}"
    written = chart(
        templates=[widgets.object("app", spec={"size": "{{ .Values.size }}"}), workload],
        values={"size": "s", "image": "a"},
    )
    assert not [obj for obj in helm.render(written, "--validate") if obj["kind"].startswith("Cluster")]
    installing = helm.deploy(written)
    hook_says("those in Helm's record")
    api.set_status(live(), ready())
    hook_says("ready: Widget")
    installing.keeps_running()
    set_pods(api, namespace, "ready")
    installing.ends(0)

    upgrading = helm.deploy(written, "--set=image=b,size=l")
    set_pods(api, namespace, "crashing")
    hook_says("keeps crashing")
    api.set_status(live(generation=2), stalled(2))
    upgrading.ends(1, "quota exceeded", "> Pod db-")


def test_workloads_that_may_need_a_later_hook_are_left_out(helm, chart):
    hook = {"apiVersion": "v1", "kind": "ConfigMap"}
    hook["metadata"] = {"name": "a", "annotations": {"helm.sh/hook": "post-install", "helm.sh/hook-weight": "5"}}
    written = chart({"report": {"log": "always"}}, templates=[unowned(), hook])
    helm.deploy(written).ends(0, "may need the later hook a", "waiter.hook.weight to 6")
    helm.deploy(written, "--set=waiter.timeout=5s").ends(1, "Deployment")  # an upgrade does not run that hook


@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.both_helms
def test_a_crd_that_moves_to_crds_is_not_deleted(api, helm, namespace, chart, is_kept):
    kind = Kind()
    helm.deploy(chart(templates=[kind.crd(annotations={"helm.sh/resource-policy": "keep"} if is_kept else {})])).ends(0)
    precious = api.create(kind.object("precious", namespace))
    moved = helm.deploy(chart(crds=[kind.crd()]))
    if is_kept:
        moved.ends(0)
    else:
        moved.ends(1, "this upgrade would delete it", "waiter.guard.enabled=true")
    assert "deletionTimestamp" not in api.get(precious)["metadata"]


@pytest.mark.both_helms
def test_an_outdated_crd_fails_the_release_only_if_that_uses_what_it_lacks(api, helm, chart, live):
    old = Kind(schema=with_fields(size={"type": "string", "enum": ["s"]}))
    new = copy.copy(old)
    new.schema = with_fields(size={"type": "string", "enum": ["s", "l"]}, colour={"type": "string"})

    def deploy(kind, *flags, **spec):
        return helm.deploy(chart(crds=[kind.crd()], templates=[kind.object("app", spec=spec)]), *flags)

    installing = deploy(old, size="s")
    api.set_status(live(kind=old), ready())
    installing.ends(0)
    deploy(new, size="s").ends(0, "warning", "lacks spec.colour", "waiter.crds.apply")
    deploy(new, size="s", colour="red").ends(1, "pre-upgrade", "lacks spec.colour, which Widget app uses", within=45)
    if helm.name == "helm3":
        deploy(new, size="l").ends(1, "spec.size cannot be l, which Widget app uses")
        deploy(new, "--set=waiter.crds.compare=true", size="s").ends(1, "spec.size cannot be l")
