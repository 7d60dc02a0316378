"""Clients that render the chart and apply it themselves. Argo CD is played by the marks that it leaves."""

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually
from tests.support.helm import SNIPPET, Helm
from tests.support.kinds import Kind, ready
from tests.support.process import Process

ARGO_CD = SNIPPET / "examples/recipes/argo-cd.values.yaml"


@pytest.fixture
def helm3(api, node, namespace, tmp_path):
    return Helm("helm3", tmp_path, api.kubeconfig(namespace))


@pytest.fixture
def ended(api, namespace):
    """Wait for the one hook pod to end, and return its phase and its log."""

    def find():
        (pod,) = eventually(lambda: api.list("v1", "Pod", namespace))
        eventually(lambda: api.get(pod)["status"]["phase"] in ("Succeeded", "Failed"))
        return api.get(pod)["status"]["phase"], api.send("GET", f"{api.path(pod)}/log").data.decode()

    return find


@pytest.fixture
def sync(api, helm3, namespace):
    """Apply the chart's ordinary objects and one stage, as the Application `shop`."""

    def apply(chart, *arguments, stage="targets"):
        for obj in helm3.render(chart, "-n", namespace, *arguments):
            metadata = obj["metadata"]
            if metadata.get("labels", {}).get("app.kubernetes.io/component", stage) == stage:
                place = metadata.setdefault("namespace", namespace)
                mark = f"shop:{obj['apiVersion'].rpartition('/')[0]}/{obj['kind']}:{place}/{metadata['name']}"
                metadata.setdefault("annotations", {})["argocd.argoproj.io/tracking-id"] = mark
                api.patch(obj, obj, "argocd-controller") or api.create(obj)

    return apply


def test_argos_recipe_holds_a_new_resource_after_a_move_from_helm(
    api, helm3, widgets, make, chart, sync, live, hook_says, ended
):
    values = {"release": {"enabled": True, "resources": [widgets.name]}}
    helm3.deploy(chart(values, templates=[widgets.object("dropped")]), "--no-hooks").ends(0)
    sync(chart(values, templates=[widgets.object("new")]), "-f", ARGO_CD)
    hook_says("for 1 target")
    hook_says("/new: it has no status yet")
    api.set_status(live("new"), ready())
    assert ended()[0] == "Succeeded"


def test_a_child_with_its_parents_tracking_mark_is_not_the_applications(
    api, namespace, widgets, make, chart, sync, ended
):
    mark = f"shop:{widgets.group}/Widget:{namespace}/app"
    make("app", ready())
    make("child", annotations={"argocd.argoproj.io/tracking-id": mark})
    sync(chart({"release": {"resources": [widgets.name]}}, templates=[widgets.object("app")]), "-f", ARGO_CD)
    assert ended()[0] == "Succeeded"


@pytest.mark.parametrize("has_a_record", [True, False])
@pytest.mark.parametrize(("stage", "switch"), [("targets", "release"), ("guard", "guard")])
def test_helms_old_record_is_never_judged_under_argo(helm3, chart, sync, ended, stage, switch, has_a_record):
    written = chart({switch: {"enabled": True}})
    if has_a_record:
        helm3.deploy(written, "--no-hooks").ends(0)
    sync(written, stage=stage)
    phase, log = ended()
    assert (phase, "release.by: annotations" in log, "storageNamespace" in log) == ("Failed", True, False)


def test_under_argo_the_crd_stage_has_nothing_to_wait_for(chart, sync, ended):
    sync(chart(crds=[Kind().crd()]), stage="crds")
    phase, log = ended()
    assert (phase, "nothing to wait for" in log) == ("Succeeded", True)


@pytest.mark.parametrize(
    ("values", "phase"),
    [
        ({"release": {"enabled": True}}, "Failed"),
        ({"release": {"enabled": True, "by": "annotations", "resources": ["services"]}}, "Failed"),
        ({"targets": [{"resource": "serviceaccounts", "name": "default"}]}, "Succeeded"),
    ],
)
def test_under_kubectl_apply_it_says_that_helm_is_not_running_it(api, helm3, namespace, chart, ended, values, phase):
    rendered = yaml.safe_dump_all(helm3.render(chart(values), "-n", namespace))
    command = [tools.tool("kubectl"), "apply", "-f", "-", f"--cache-dir={api.folder}/cache"]
    Process(command, helm3.environment, rendered).ends(0)
    assert ended()[0] == phase
    assert "Helm is not running this hook" in ended()[1]


def test_helm_test_prints_the_log(api, helm, held, live):
    helm.deploy(held({"hook": {"events": ["test"]}})).ends(0)
    api.set_status(live(), ready(message="in good health"))
    helm("test", "app", "--logs").ends(0, "in good health")
