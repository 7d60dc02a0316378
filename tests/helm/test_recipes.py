"""The files under chart-snippet/examples/, run as docs/recipes.md says."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually
from tests.support.helm import SNIPPET, Helm, example, install_flux_crds, targets_document, write_chart
from tests.support.kinds import Kind, absent, ready, stalled
from tests.support.process import Process
from tests.support.webhook import Webhook
from tests.support.workloads import run_kubectl_pod
from waiter.base.durations import parse_duration

RECIPES = SNIPPET / "examples/recipes"


@pytest.fixture
def widget(api):
    """The examples' own kind, not installed."""
    return absent(api, Kind(group="example.com"))


def test_each_step_of_the_demo_shows_what_it_announces():
    shown = Process([sys.executable, "-m", "tests.demo"]).ends(0, within=300).out
    steps = re.split(r"(?m)^[0-9][.] ", shown)[1:]
    said = ["The Widget has no status.", "The Widget has Ready=True.", "gave up after 5s", "reportOnly is set"]
    said.append("there is no size galactic")
    assert [words in step for words, step in zip(said, steps, strict=True)] == [True] * len(said), shown


@pytest.mark.parametrize("path", sorted(RECIPES.glob("flux-*.yaml")), ids=lambda path: path.stem)
def test_the_flux_recipes_fit_fluxs_own_crd_and_outlast_their_hooks(api, offline_helm, namespace, chart, path):
    install_flux_crds(api)
    release = yaml.safe_load(path.read_text())
    release["metadata"]["namespace"] = namespace
    assert api.call("POST", f"{api.path(release, named=False)}?fieldValidation=Strict", release)
    rendered = offline_helm.render(chart(release["spec"]["values"]["waiter"]))
    assert parse_duration(targets_document(rendered)["timeout"]) + 60 <= parse_duration(
        release["spec"].get("timeout", "5m")
    )


def test_a_rollback_and_an_uninstall_are_held_and_a_trial_only_reports(api, helm, widget, chart, live, hook_says):
    made = widget.install(api).object("app", spec={"size": "{{ .Values.size }}"}, finalizers=["example.com/slow"])
    written = chart({"targets": [{"resource": widget.name, "name": "app"}]}, templates=[made], values={"size": "a"})
    recipes = [f"--values={RECIPES / name}.values.yaml" for name in ("rollback", "post-delete", "report-only")]
    helm.deploy(written, *recipes[:2], "--no-hooks").ends(0)
    helm.deploy(written, *recipes, "--set=size=b,waiter.timeout=6s").ends(0, "it has no status yet")
    rolling_back = helm("rollback", "app", "1")
    hook_says("it has no status yet")
    found = api.set_status(live(kind=widget, generation=3), ready(3))
    rolling_back.ends(0)
    uninstalling = helm("uninstall", "app")
    hook_says("held by the finalizers")
    api.patch(found, {"metadata": {"finalizers": None}})
    uninstalling.ends(0)


@pytest.fixture
def three_releases(api, node, namespace, widget, tmp_path, monkeypatch):
    """The folder of the helmfile and Terraform recipes. The test plays the operator, which makes its CRD late."""
    write_chart(tmp_path / "operator", snippet=None)
    write_chart(tmp_path / "app", snippet=None, templates=[widget.object("app")])
    shutil.copytree(SNIPPET / "gate", tmp_path / "gate")
    for name in ("helmfile.yaml", "terraform.tf", "gate.values.yaml", "gate-follows-app.yaml.gotmpl"):
        shutil.copy(RECIPES / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return Helm("helm3", tmp_path / "helm", api.kubeconfig(namespace))


def test_helmfile_holds_the_resources_behind_the_gate(api, three_releases, widget, live, hook_says):
    command = [tools.tool("helmfile"), "--helm-binary", three_releases.program, "sync"]
    path = f"{Path(three_releases.program).parent}{os.pathsep}{os.environ['PATH']}"
    environment = three_releases.environment | {"HELMFILE_UPGRADE_NOTICE_DISABLED": "true", "PATH": path}
    running = Process(command, environment)
    hook_says("not served yet")
    api.create(widget.crd())
    running.ends(0)
    assert live(kind=widget)

    def gate():
        return Process([*command[:-1], "template", "--selector=name=gate"], environment).ends(0).out

    before = gate()
    assert gate() == before
    write_chart(Path("app"), snippet=None, templates=[widget.object("app", spec={"size": 2})])
    assert gate() != before  # which is what makes `helmfile apply` run it


def opentofu(helm, namespace, tmp_path):
    """Return what runs it, in the current folder."""
    plugins = tools.install(tools.PACKAGES["terraform-provider-helm"]).parent / "plugins"
    (tmp_path / "tofurc").touch()
    (tmp_path / "providers.tf").write_text(
        'terraform {\n required_providers {\n helm = { source = "registry.terraform.io/hashicorp/helm" }\n }\n}\n'
    )
    environment = helm.environment | {
        "HELM_NAMESPACE": namespace,
        "TF_CLI_CONFIG_FILE": str(tmp_path / "tofurc"),
    }
    environment["KUBE_CONFIG_PATH"] = environment["KUBECONFIG"]

    def tofu(*arguments):
        return Process([tools.tool("tofu"), *arguments, "-no-color", "-input=false"], environment)

    tofu("init", f"-plugin-dir={plugins}").ends(0)
    return tofu


def test_opentofu_takes_over_a_failed_release_only_with_upgrade_install(
    api, helm3, namespace, widgets, live, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_chart(tmp_path / "app", {"timeout": "5s"}, templates=[widgets.object("app")])
    release = 'resource "helm_release" "app" {{\n name = "app"\n chart = "./app"\n upgrade_install = {}\n}}\n'
    (tmp_path / "main.tf").write_text(release.format("false"))
    tofu = opentofu(helm3, namespace, tmp_path)
    tofu("apply", "-auto-approve").ends(1, "failed post-install")
    api.set_status(live(), ready())
    tofu("apply", "-auto-approve").ends(1, "cannot re-use a name")
    (tmp_path / "main.tf").write_text(release.format("true"))
    tofu("apply", "-auto-approve").ends(0)


def test_opentofu_holds_them_too_and_prints_the_reason(
    api, three_releases, namespace, widget, live, hook_says, tmp_path
):
    tofu = opentofu(three_releases, namespace, tmp_path)
    applying = tofu("apply", "-auto-approve")
    hook_says("not served yet")
    api.create(widget.crd())
    applying.ends(0)

    write_chart(tmp_path / "app", snippet=None, templates=[widget.object("app", spec={"size": 2})])
    tofu("plan").ends(0, "helm_release.gate will be updated")

    api.set_status(live(kind=widget), stalled())
    values = yaml.safe_load((tmp_path / "gate.values.yaml").read_text())
    values["waiter"]["targets"] = [{"resource": widget.name, "name": "app"}]
    (tmp_path / "gate.values.yaml").write_text(yaml.safe_dump(values))
    error = " ".join(tofu("apply", "-auto-approve").ends(1).err.split())
    assert f"Widget {namespace}/app: Stalled is True: quota exceeded" in error
    tofu("apply", "-auto-approve").ends(1)


@pytest.mark.parametrize(("values", "jobs"), [("argo-cd", 2), ("from-kubectl-wait", 2)])
def test_values_recipes_render(offline_helm, tmp_path, values, jobs):
    rendered = offline_helm.render(example("widget", tmp_path), "-f", RECIPES / f"{values}.values.yaml")
    assert sum(obj["kind"] == "Job" for obj in rendered) == jobs
    assert "argocd" not in str(rendered)


@pytest.mark.both_helms
def test_rollback_on_failure_deletes_what_was_waited_for(api, helm, held, live, hook_says):
    installing = helm.deploy(held(), helm.rollback_flag)
    hook_says("no status yet")
    failed = api.set_status(live(), stalled())
    installing.ends(1)
    assert api.get(failed) is None


@pytest.mark.both_helms
def test_recovery_from_a_failed_upgrade_by_rollback(api, helm, held, live):
    chart = held()
    helm.deploy(chart, "--no-hooks").ends(0)
    upgrading = helm.deploy(chart, "--set=size=huge")
    api.set_status(live(generation=2), stalled(2))
    upgrading.ends(1)
    helm("rollback", "app", "1").ends(0)
    assert live(generation=3)["spec"] == {"size": "small"}


@pytest.mark.parametrize("helm", ["helm4"], indirect=True)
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
        first = live(kind=certificate)["metadata"]["uid"]
        helm.deploy(chart).ends(0)
        assert live(kind=certificate)["metadata"]["uid"] == first
    helm("uninstall", "app").ends(0)


def test_the_script_uninstalls_only_once_no_one_elses_object_remains(api, helm, namespace, chart, widget):
    made = api.create(widget.install(api).object("remaining", api.namespace()))
    helm.deploy(chart(snippet=None, templates=[widget.object("own")])).ends(0)
    path = os.pathsep.join([str(Path(helm.program).parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [RECIPES / "uninstall-if-unused.sh", "app", namespace]
    Process(command, helm.environment | {"PATH": path}).ends(1, "/remaining")
    assert helm.status() == "deployed"
    api.delete(made)
    Process(command, helm.environment | {"PATH": path}).ends(0, "uninstalled")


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


def test_helm_3_is_refused_a_resource_that_is_created_once(helm3, tmp_path):
    helm3.deploy(example("later-hook", tmp_path)).ends(1, "needs Helm 4")


@pytest.mark.parametrize("helm", ["helm4"], indirect=True)
def test_a_later_hook_waits_for_a_late_crd_and_is_never_deleted(api, helm, widget, live, hook_says, tmp_path):
    chart = example("later-hook", tmp_path)
    installing = helm.deploy(chart)
    hook_says("not served yet")
    api.create(widget.crd())
    hook_says("no status yet")
    first = api.patch(api.set_status(live(kind=widget), ready()), {"metadata": {"finalizers": ["example.com/slow"]}})
    installing.ends(0)
    upgrading = helm.deploy(chart, "--set=size=large,waiter.release.enabled=true,waiter.release.by=annotations")
    changed = live(kind=widget, generation=2)
    assert (changed["spec"], "helm.sh/hook" in changed["metadata"]["annotations"]) == ({"size": "large"}, False)
    api.set_status(changed, ready(2))
    upgrading.ends(0)
    helm("rollback", "app", "1").ends(0)
    last = api.patch(first, {"metadata": {"finalizers": None}})["metadata"]
    assert (last["uid"], "deletionTimestamp" in last) == (first["metadata"]["uid"], False)


def test_the_init_containers_arguments_work_under_its_role(api, namespace, widget, wait):
    for obj in yaml.safe_load_all((RECIPES / "init-container.yaml").read_text()):
        obj["metadata"]["namespace"] = namespace
        pod = api.create(obj)
    _, *arguments = pod["spec"]["initContainers"][0]["args"]
    running = wait(*arguments, token=api.token_for(namespace, "app")).says("not served yet")
    api.create(widget.install(api).object("db", namespace, ready()))
    running.ends(0)


def test_the_workspace_example_asks_for_an_apply_on_each_upgrade_and_waits_for_it(
    api, helm, namespace, live, hook_says, tmp_path
):
    kind, chart = Kind("Workspace", "app.terraform.io", "v1alpha2").install(api), example("workspace", tmp_path)
    for generation, end, code in ((1, "applied", 0), (2, "applied", 0), (3, "errored", 1)):
        deploying = helm.deploy(chart, f"--set=size={generation}")
        (pod,) = eventually(
            lambda: api.list("v1", "Pod", namespace, "fieldSelector=status.phase=Pending&labelSelector=!waiter/hook")
        )
        run_kubectl_pod(api, pod)
        hook_says("pending: Workspace")
        made = live(generation=generation, kind=kind)
        assert made["metadata"]["annotations"]["workspace.app.terraform.io/run-new"] == "true"
        api.patch(made, {"metadata": {"annotations": {"workspace.app.terraform.io/run-new": "false"}}}, "operator")
        run = {"id": f"run-{generation}", "status": "applying"}
        api.set_status(made, {"observedGeneration": generation, "workspaceID": "ws-1", "runStatus": run})
        hook_says("is applying")
        api.set_status(made, {"runStatus": {"status": end}})
        deploying.ends(code)
