"""What is shipped: the package, one version, and the workflow."""

import re
import shutil
import sys

import pytest

from tests.support.kinds import Kind
from tests.support.process import Process
from tests.support.tools import ROOT, tool
from waiter import __version__

VERSIONED = (
    "waiter/__init__.py",
    "Dockerfile",
    "chart-snippet/Chart.yaml",
    "chart-snippet/templates/_waiter.tpl",
    "chart-snippet/gate/Chart.yaml",
    "chart-snippet/gate/templates/_waiter.tpl",
    "chart-snippet/plugin/plugin.yaml",
    "chart-snippet/plugin/helm3/plugin.yaml",
    "chart-snippet/plugin/helm4/plugin.yaml",
    "plugin.yaml",
)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_waits_from_outside_the_checkout(api, namespace, tmp_path, monkeypatch, way):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    monkeypatch.chdir(tmp_path)
    pip = [sys.executable, "-m", "pip", "-q"]
    if way == "wheel":
        Process([*pip, "wheel", "--no-deps", source]).ends(0)
        (package,) = tmp_path.glob("*.whl")
    else:
        for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m test"):
            Process(["git", "-C", source, *step.split()]).ends(0)
        package = f"git+file://{source}"
    Process([sys.executable, "-m", "venv", "--without-pip", "env"]).ends(0)
    Process([*pip, "--python", "env/bin/python", "install", "--no-compile", package]).ends(0, within=400)
    shutil.rmtree(source)

    kind = Kind("AgentPool", "app.terraform.io", "v1alpha2").install(api)
    api.create(kind.object("a", namespace, {"agentPoolID": "apool-1"}))
    done = Process(
        ["env/bin/waiter", "wait", f"{kind.name}/a", "-o", "json"], {"KUBECONFIG": api.kubeconfig(namespace)}
    )
    assert done.ends(0).objects[0]["rule"] == "catalogue"
    (template,) = tmp_path.glob("env/lib/*/site-packages/waiter/preflight/_waiter.tpl")
    assert template.read_text() == (ROOT / "chart-snippet/templates/_waiter.tpl").read_text()


def test_one_command_sets_the_one_version(tmp_path):
    for name in (*VERSIONED, "Makefile"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    Process(["make", "-C", tmp_path, "version", "TO=98.7.6"]).ends(0)
    for name in VERSIONED:
        changed = (tmp_path / name).read_text()
        assert "98.7.6" in changed
        assert changed.replace("98.7.6", __version__) == (ROOT / name).read_text()


def test_the_image_and_the_tests_lock_the_same_versions():
    image, tests = (
        set(re.findall(r"(?m)^\S+==\S+", (ROOT / name).read_text()))
        for name in ("requirements.lock", "tests/requirements.lock")
    )
    assert image < tests


def test_the_workflow_passes_actionlint():
    Process([tool("actionlint"), ROOT / ".github/workflows/release.yaml"]).ends(0)
