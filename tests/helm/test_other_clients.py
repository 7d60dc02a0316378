"""Clients that render the chart and apply it themselves. Argo CD is played by the marks that it leaves."""

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually
from tests.support.helm import Helm
from tests.support.kinds import Kind, ready
from tests.support.process import Process


@pytest.fixture
def helm3(api, node, namespace, tmp_path):
    return Helm("helm3", tmp_path, api.kubeconfig(namespace))


@pytest.fixture
def ended(api, namespace):
    """Wait for a stage's pod to end, and return its phase and its log."""

    def find(stage="targets"):
        (pod,) = eventually(
            lambda: api.list("v1", "Pod", namespace, f"labelSelector=app.kubernetes.io/component={stage}")
        )
        eventually(lambda: api.get(pod)["status"]["phase"] in ("Succeeded", "Failed"))
        return api.get(pod)["status"]["phase"], api.send("GET", f"{api.path(pod)}/log").data.decode()

    return find


@pytest.fixture
def sync(api, helm3, namespace):
    """Apply the chart's ordinary objects and one stage, as the Application `shop`."""

    def apply(chart, *arguments, stage="targets", by_label=False):
        for obj in helm3.render(chart, "-n", namespace, *arguments):
            metadata = obj["metadata"]
            if metadata.get("labels", {}).get("app.kubernetes.io/component", stage) == stage:
                place = metadata.setdefault("namespace", namespace)
                mark = f"shop:{obj['apiVersion'].rpartition('/')[0]}/{obj['kind']}:{place}/{metadata['name']}"
                if not by_label:
                    metadata.setdefault("annotations", {})["argocd.argoproj.io/tracking-id"] = mark
                made = f"{api.path(obj, named=False)}?fieldManager=argocd-controller"
                api.patch(obj, obj, "argocd-controller") or api.call("POST", made, obj)

    return apply


def test_under_argo_it_holds_a_new_resource_after_a_move_from_helm(
    api, helm3, widgets, make, chart, sync, live, hook_says, ended
):
    values = {"release": {"enabled": True, "resources": [widgets.name]}}
    helm3.deploy(chart(values, templates=[widgets.object("dropped")]), "--no-hooks").ends(0)
    sync(chart(values, templates=[widgets.object("new")]))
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
    sync(chart({"release": {"resources": [widgets.name]}}, templates=[widgets.object("app")]))
    assert ended()[0] == "Succeeded"


@pytest.mark.parametrize("has_a_record", [True, False])
@pytest.mark.parametrize("values", [{"release": {"by": "record"}}, {"guard": {"enabled": True}}])
def test_helms_old_record_is_never_judged_under_argo(helm3, chart, sync, ended, values, has_a_record):
    written = chart(values)
    if has_a_record:
        helm3.deploy(written, "--no-hooks").ends(0)
    sync(written, stage="before")
    phase, log = ended("before")
    assert (phase, "it keeps no Helm record" in log, "storageNamespace" in log) == ("Failed", True, False)


def test_under_argo_the_first_job_has_nothing_to_wait_for(chart, sync, ended):
    sync(chart(crds=[Kind().crd()]), stage="before")
    phase, log = ended("before")
    assert (phase, "nothing to wait for" in log, "cannot tell whether" in log) == ("Succeeded", True, True)


@pytest.mark.parametrize("stage", ["before", "targets"])
def test_tracking_by_label_is_refused_by_name_also_over_helms_old_marks(
    api, helm3, widgets, chart, sync, live, ended, stage
):
    written = chart(templates=[widgets.object("app")])
    helm3.deploy(written, "--no-hooks").ends(0)
    api.set_status(live(), ready())
    sync(written, stage=stage, by_label=True)
    phase, log = ended(stage)
    assert (phase, "resourceTrackingMethod" in log) == ("Failed", True)


@pytest.mark.parametrize(
    ("values", "phase"),
    [
        ({"release": {"enabled": True}}, "Failed"),
        ({"release": {"enabled": True, "by": "annotations", "resources": ["services"]}}, "Failed"),
        ({"targets": [{"resource": "serviceaccounts", "name": "default"}]}, "Succeeded"),
    ],
)
@pytest.mark.parametrize("manager", ["kubectl", "pulumi-kubernetes-9880894e"])
def test_under_a_plain_apply_it_says_that_helm_is_not_running_it(
    api, helm3, namespace, chart, ended, values, phase, manager
):
    rendered = yaml.safe_dump_all(helm3.render(chart(values), "-n", namespace))
    command = [
        tools.tool("kubectl"),
        "apply",
        "-f",
        "-",
        f"--field-manager={manager}",
        f"--cache-dir={api.folder}/cache",
    ]
    Process(command, helm3.environment, rendered).ends(0)
    assert ended()[0] == phase
    assert "Helm is not running this hook" in ended()[1]


@pytest.mark.both_helms
def test_helm_test_prints_the_log(api, helm, held, live):
    helm.deploy(held({"hook": {"events": ["test"]}})).ends(0)
    api.set_status(live(), ready(message="in good health"))
    helm("test", "app", "--logs").ends(0, "in good health")
