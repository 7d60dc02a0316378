"""The Helm 4 post-renderer, and its plugin."""

import base64
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import eventually
from tests.support.helm import IMAGE, SNIPPET, Helm, targets_document, write_chart
from tests.support.kinds import Kind, ready, stalled
from tests.support.process import WAITER, Process
from tests.support.tools import ROOT
from tests.support.workloads import set_pods, unowned
from waiter.base.writing import to_yaml

POST_RENDERER = ("--post-renderer=waiter", f"--post-renderer-args=--image={IMAGE['repository']}")
SETTINGS = {
    "apiVersion": "v1",
    "kind": "ConfigMap",
    "metadata": {"name": "{{ .Release.Name }}"},
    "data": {"on": "0755"},
}


@pytest.fixture
def helm4(api, node, namespace, tmp_path):
    helm = Helm("helm4", tmp_path / "home", api.kubeconfig(namespace))
    helm.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    helm("plugin", "install", SNIPPET / "plugin").ends(0)
    return helm


def test_the_post_renderer_gates_two_untouched_releases_in_one_namespace(
    api, helm4, namespace, widgets, chart, live, hook_says, waiter
):
    written = chart(snippet=None, templates=[widgets.object("{{ .Release.Name }}"), SETTINGS])
    one, two = (helm4.deploy(written, *POST_RENDERER, release=name) for name in ("one", "two"))
    hook_says("/one: it has no status yet")
    hook_says("/two: it has no status yet")
    api.set_status(live("one"), ready())
    api.set_status(live("two"), stalled())
    one.ends(0)
    two.ends(1, "quota exceeded")
    waiter("why", "two", kubeconfig=api.kubeconfig(namespace)).ends(0, "quota exceeded")
    assert list(yaml.safe_load_all(helm4("get", "manifest", "one").ends(0).out))[:2] == helm4.render(
        written, release="one"
    )


def test_the_post_renderer_grants_exactly_what_the_manifest_needs(
    api, helm4, namespace, widgets, chart, live, tmp_path
):
    wide, other = Kind("Wide", scope="Cluster").install(api), api.namespace()
    optional = widgets.object("b", other, annotations={"waiter/optional": "true"})
    written = chart(snippet=None, templates=[wide.object(namespace), optional, widgets.object("skipped"), Kind().crd()])
    helm4.deploy(written, *POST_RENDERER).ends(1, "add --post-renderer-args=--namespace=")
    values = {"waiter": {"overrides": [{"resource": widgets.name, "name": "skipped", "skip": True}]}}
    (tmp_path / "waiter.yaml").write_text(json.dumps(values))
    flags = (
        *POST_RENDERER,
        f"--post-renderer-args=--namespace={namespace}",
        f"--post-renderer-args=--values={tmp_path / 'waiter.yaml'}",
    )
    rules = [rule for obj in helm4.render(written, *flags) for rule in obj.get("rules", ()) if "watch" in rule["verbs"]]
    rules = [rule for rule in rules if rule["apiGroups"][0].endswith("example.com")]
    assert sorted((*rule["resources"], *rule["resourceNames"]) for rule in rules) == [
        ("wides", namespace),
        ("widgets", "b"),
    ]
    installing = helm4.deploy(written, *flags)
    api.set_status(live(namespace, kind=wide), ready())
    installing.ends(0)


@pytest.mark.parametrize(
    ("in_chart", "named", "flags", "automatic"),
    [
        (["prod", "test"], {}, ["--namespace=prod"], ["test"]),
        (["prod"], {"namespace": "test"}, ["--namespace=prod"], ["prod"]),
        (["prod"], {}, [], []),
    ],
)
def test_a_target_replaces_its_own_objects_entry_and_not_a_namesakes(
    helm4, widgets, chart, tmp_path, in_chart, named, flags, automatic
):
    target = {"resource": widgets.name, "name": "a", "for": ["create"], **named}
    (tmp_path / "waiter.yaml").write_text(json.dumps({"targets": [target]}))
    arguments = [f"--post-renderer-args={each}" for each in (*flags, f"--values={tmp_path / 'waiter.yaml'}")]
    written = chart(snippet=None, templates=[widgets.object("a", each) for each in in_chart])
    *own, given = targets_document(helm4.render(written, *POST_RENDERER, *arguments))["targets"]
    assert ([each["namespace"] for each in own], given["for"]) == (automatic, ["create"])


def test_it_holds_the_charts_own_workloads_and_names_the_pod_at_fault(api, helm4, namespace, chart, tmp_path):
    (tmp_path / "waiter.yaml").write_text("{timeout: 8s}")
    installing = helm4.deploy(
        chart(snippet=None, templates=[unowned()]),
        *POST_RENDERER,
        f"--post-renderer-args=--values={tmp_path / 'waiter.yaml'}",
    )
    eventually(lambda: installing.keeps_running(0) and api.list("apps/v1", "Deployment", namespace))
    set_pods(api, namespace, "no-image")
    installing.ends(1, "> Pod db-", "cannot pull the image")


def test_with_nothing_to_wait_for_there_is_no_hook(helm4, chart):
    written = chart(snippet=None, templates=[SETTINGS])
    assert helm4.render(written, *POST_RENDERER) == helm4.render(written)


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"crds": {"compare": True}}, "waiter.crds.compare cannot work here"),
        ({"guard": {"enabled": True}}, "waiter.guard.enabled cannot work here"),
        ({"targets": [{"crd": "a.example.com", "for": "cel=("}]}, "does not compile"),
    ],
)
def test_it_refuses_what_it_cannot_honour(helm4, chart, tmp_path, values, said):
    (tmp_path / "waiter.yaml").write_text(json.dumps(values))
    flag = f"--post-renderer-args=--values={tmp_path / 'waiter.yaml'}"
    helm4("template", chart(snippet=None, templates=[SETTINGS]), *POST_RENDERER, flag).ends(1, said)


def test_its_hook_comes_after_the_charts_own(helm4, chart):
    hook = SETTINGS | {"metadata": {"name": "migrate", "annotations": {"helm.sh/hook": "post-upgrade"}}}
    rendered = helm4.render(chart(snippet=None, templates=[unowned(), hook]), *POST_RENDERER)
    (job,) = (obj for obj in rendered if obj["kind"] == "Job")
    assert job["metadata"]["annotations"]["helm.sh/hook-weight"] == str(2**31 - 1)
    assert [each["name"] for each in targets_document(rendered)["targets"]] == ["db"]


def test_under_helm_3_it_refuses(helm4, widgets, chart, tmp_path):
    helm3 = Helm("helm3", tmp_path)
    helm3.environment["PATH"] = helm4.environment["PATH"]
    written = chart(snippet=None, templates=[widgets.object("a")])
    for program in ("waiter", SNIPPET / "plugin/post-render"):
        helm3("template", written, f"--post-renderer={program}", POST_RENDERER[1]).ends(1, "needs Helm 4", "gate chart")


@pytest.fixture
def bare_helm(tmp_path):
    """With no waiter on its PATH."""
    helm = Helm("helm4", tmp_path / "home")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
    helm.environment |= {"PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin", "PIP_COMPILE": "0"}
    return helm


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "dist")
    return shutil.copytree(ROOT, tmp_path / "waiter", symlinks=True, ignore=ignored)


@pytest.fixture
def package(source):
    Process(["make", "-C", source, "plugin"]).ends(0)
    (made,) = source.glob("dist/*.tgz")
    return made


def assert_it_renders_a_hook(helm, tmp_path):
    written = write_chart(tmp_path / "app", snippet=None, templates=[Kind().object("a")])
    assert "Job" in [obj["kind"] for obj in helm.render(written, *POST_RENDERER)]


def test_the_package_installs_the_waiter_if_it_is_not_on_the_path(bare_helm, package, tmp_path):
    bare_helm("plugin", "install", package, "--verify=false").ends(0, within=400)
    assert (tmp_path / "home/plugins/waiter/plugin.yaml").exists()
    assert_it_renders_a_hook(bare_helm, tmp_path)


def test_the_plugin_installs_from_a_git_url(bare_helm, source, tmp_path):
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m test"):
        Process(["git", "-C", source, *step.split()]).ends(0)
    bare_helm.environment["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
    bare_helm.environment["HELM_CACHE_HOME"] = str(tmp_path / "cache")  # Helm clones into its plugins/
    bare_helm("plugin", "install", f"file://{source}", "--verify=false").ends(0)
    assert_it_renders_a_hook(bare_helm, tmp_path)


@pytest.mark.parametrize("way", ["package", "checkout"])
def test_an_install_that_fails_is_not_left_listed(bare_helm, package, source, tmp_path, way):
    (tmp_path / "bin/python3").unlink()
    (tmp_path / "bin/python3").symlink_to(shutil.which("false"))
    bare_helm("plugin", "install", package if way == "package" else source, "--verify=false").ends(1, "Python 3.11")
    assert "waiter" not in bare_helm("plugin", "list").ends(0).out
    assert (source / "plugin.yaml").exists()


def test_an_install_leaves_the_folders_beside_the_plugins_alone(bare_helm, source, tmp_path):
    """The checkout is called waiter, and is beside this folder."""
    bare_helm.environment["HELM_PLUGINS"] = str(tmp_path / "plugins")
    (tmp_path / "bin/python3").unlink()
    (tmp_path / "bin/python3").symlink_to(shutil.which("false"))
    bare_helm("plugin", "install", source, "--verify=false").ends(1, "Python 3.11")
    assert (source / "plugin.yaml").exists()


@pytest.mark.parametrize("way", ["package", "checkout"])
def test_an_install_does_not_switch_off_the_plugins_of_helm_3(bare_helm, package, source, tmp_path, way):
    helm3, older = Helm("helm3", tmp_path / "home"), tmp_path / "older"
    older.mkdir()
    (older / "plugin.yaml").write_text("{name: older, version: 1.0.0, command: echo it runs}")
    helm3("plugin", "install", older).ends(0)
    (tmp_path / "bin/helm3").symlink_to(helm3.program)
    bare_helm.environment["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
    install = ("plugin", "install", package if way == "package" else source, "--verify=false")
    bare_helm(*install).ends(1, "would switch off Helm 3's plugins", "HELM_DATA_HOME")
    helm3("older").ends(0, "it runs")

    bare_helm.environment["HELM_DATA_HOME"] = str(tmp_path / "own")
    bare_helm(*install).ends(0)
    assert_it_renders_a_hook(bare_helm, tmp_path)
    helm3("older").ends(0, "it runs")


def test_an_error_stops_helm_whatever_its_text(helm4, chart):
    written = chart(snippet=None, templates=[SETTINGS])
    helm4.deploy(written, *POST_RENDERER, "--post-renderer-args=--values=it's").ends(1, "it's: cannot be read")
    helm4.deploy(written, *POST_RENDERER, "--post-renderer-args=--values=a/_b").ends(1, "waiter has failed")
    assert json.loads(helm4("list", "-o", "json").ends(0).out) == []


def test_a_chart_with_only_crds_installs(api, helm4, chart):
    kind = Kind()
    helm4.deploy(chart(snippet=None, crds=[kind.crd()]), *POST_RENDERER).ends(0)
    assert api.get(kind.crd())


def test_it_waits_for_a_kind_that_helm_would_not_match(api, helm4, chart, live):
    late = Kind()
    written = chart(snippet=None, templates=[late.object("app")])
    helm4.deploy(written, *POST_RENDERER).ends(1, "no matches for kind")
    flag = "--post-renderer-args=--wait-for-kinds="
    helm4.deploy(written, *POST_RENDERER, flag + "8s").ends(1, f"not served yet: Widget in {late.group}/v1")
    installing = helm4.deploy(written, *POST_RENDERER, flag + "1m").keeps_running(3)
    late.install(api)
    api.set_status(live(kind=late), ready())
    installing.ends(0)


def test_the_hook_takes_what_the_charts_pods_share_unless_the_values_say_otherwise(helm4, chart, tmp_path):
    shared, own = ({"key": key, "operator": "Exists"} for key in ("shared", "own"))
    pod = {"containers": [{"name": "a"}], "imagePullSecrets": [{"name": "pull"}]}
    objects = [
        Kind().object(str(len(each)) + "a", spec={"template": pod | {"tolerations": each}})
        for each in ([shared], [own, shared])
    ]
    objects.append(Kind().object("other", spec={"containers": [{"name": "a"}], "tolerations": [{"drift": 5}]}))

    def hooks_pod(*flags):
        (job,) = (
            obj
            for obj in helm4.render(chart(snippet=None, templates=objects), *POST_RENDERER, *flags)
            if obj["kind"] == "Job"
        )
        return [job["spec"]["template"]["spec"].get(key) for key in ("tolerations", "imagePullSecrets")]

    assert hooks_pod() == [[shared], [{"name": "pull"}]]
    (tmp_path / "waiter.yaml").write_text("{tolerations: [], image: {pullSecrets: [other]}}")
    assert hooks_pod(f"--post-renderer-args=--values={tmp_path / 'waiter.yaml'}") == [None, [{"name": "other"}]]


LOOK_ALIKES = [
    "1234e56",
    "0189",
    "1e3",
    "y",
    "n",
    "0o17",
    "0x1f",
    "1_000",
    ".5",
    "+.inf",
    "1:30",
    "2026-01-01",
    "~",
    "<<",
]
TEXTS = st.sampled_from(LOOK_ALIKES) | st.text("019.e_+-:xobyn {}#'\"\n\t", max_size=6) | st.text(max_size=10)


@settings(max_examples=5)
@given(st.lists(TEXTS, min_size=100, max_size=100), st.booleans())
def test_helm_reads_back_exactly_what_is_written(tmp_path_factory, texts, compact):
    folder, texts = tmp_path_factory.mktemp("texts"), LOOK_ALIKES + texts
    template = "kind: A\nread: {{ .Values.texts | toJson | b64enc }}"
    chart = write_chart(folder / "app", snippet=None, templates=[template])
    (chart / "values.yaml").write_text(to_yaml([{"texts": texts}], compact=compact))
    for name in ("helm3", "helm4"):
        assert json.loads(base64.b64decode(Helm(name, folder).render(chart)[0]["read"])) == texts


def test_names_that_look_like_numbers_and_a_final_scalar_come_through(api, helm4, namespace, widgets, chart, live):
    names = ["1234e56", "0189", "1e3", "y", "n"]
    kept = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kept}\ndata:\n  a: |+\n    text\n\n"
    written = chart(snippet=None, templates=[*(json.dumps(widgets.object(name)) for name in names), kept])
    manifest = kept.replace("name: kept", "name: kept, annotations: {postrenderer.helm.sh/postrender-filename: a}")
    given = f"{json.dumps(widgets.object('y'))}\n---\n{manifest}"
    done = Process([*WAITER, "post-render", "--image=a"], {"HELM_BIN": helm4.program}, stdin=given).ends(0)
    assert done.out.endswith(given)
    installing = helm4.deploy(written, *POST_RENDERER)
    for name in names:
        api.set_status(live(name), ready())
    installing.ends(0)


def test_a_manifest_that_cannot_be_written_is_an_error(helm4):
    line = f"{shlex.join(WAITER)} post-render --image=a >/dev/full"
    Process(["sh", "-c", line], {"HELM_BIN": helm4.program}, stdin="\n").ends(2, "cannot write the output")


def test_a_chart_that_names_its_namespace_needs_only_the_image(helm4, widgets, chart):
    objects = [widgets.object("a", "{{ .Release.Namespace }}"), Kind("ClusterThing").object("a")]
    rendered = helm4.render(chart(snippet=None, templates=objects), *POST_RENDERER, "-n", "prod")
    assert {each["namespace"] for obj in rendered for each in obj.get("subjects", ())} == {"prod"}


def test_a_stage_that_is_named_like_the_first_job_is_kept(helm4, widgets, chart, tmp_path):
    stage = {"events": ["post-install"], "targets": [{"resource": widgets.name, "name": "early"}]}
    (tmp_path / "waiter.yaml").write_text(json.dumps({"stages": {"before": stage}}))
    flags = (*POST_RENDERER, f"--post-renderer-args=--values={tmp_path / 'waiter.yaml'}")
    rendered = helm4.render(chart(snippet=None, templates=[widgets.object("a")]), *flags)
    assert targets_document(rendered, "before")["targets"] == stage["targets"]
