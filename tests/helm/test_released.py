"""What was written against a released version keeps working."""

import subprocess

import pytest

from tests.support.helm import SNIPPET, write_chart
from tests.support.kinds import Kind, absent, ready
from tests.support.operator import Operator
from tests.support.tools import ROOT
from waiter.plan.document import from_config_map

RELEASED = ["9b473a2", "857de3a"]
DEFAULTS = {"waiter": {"targets": [{"resource": "widgets.example.com", "name": "a"}]}}


@pytest.fixture(scope="module", params=RELEASED)
def released(request, tmp_path_factory):
    """That commit's chart-snippet."""
    folder = tmp_path_factory.mktemp("released")
    command = ["git", "-C", ROOT, "archive", request.param, "chart-snippet"]
    archive = subprocess.run(command, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "chart-snippet"


@pytest.fixture
def old_chart(helm, released, tmp_path):
    def write(waiter, **more):
        chart = write_chart(tmp_path / "app", waiter, snippet="copied", **more)
        (chart / "templates/_waiter.tpl").write_text((released / "templates/_waiter.tpl").read_text())
        return chart

    return write


def test_its_example_works_with_todays_image(api, helm, released, tmp_path):
    chart = tmp_path / "widget"
    subprocess.run(["cp", "-r", released / "examples/widget", chart], check=True)
    helm("package", released, "-d", chart / "charts").ends(0)
    absent(api, Kind(group="example.com"))
    with Operator(api, pace=0.5):
        helm.deploy(chart).ends(0)
        helm.deploy(chart, "--set=size=galactic").ends(1, "there is no size galactic")
    absent(api, Kind(group="example.com"))


def test_its_roles_suffice_for_every_stage(api, helm, namespace, widgets, make, old_chart, live):
    own, others = Kind(), [Kind(f"Other{letter}").install(api) for letter in "ab"]
    names = [f"w{index}" for index in range(20)]
    for kind, name in ((kind, name) for kind in others for name in names):
        api.create(kind.object(name, namespace, ready()))
    values = {
        "guard": {"enabled": True},
        "crds": {"compare": True},
        "release": {"enabled": True},
        "hook": {"events": ["post-install", "post-upgrade", "post-rollback"]},
        "prerequisites": [{"resource": kind.name, "name": name} for kind in others for name in names],
    }
    chart = old_chart(values, crds=[own.crd()], templates=[own.object("a")])
    installing = helm.deploy(chart)
    api.set_status(live("a", kind=own), {"phase": "Running"})
    installing.ends(0)
    helm.deploy(chart).ends(0)
    helm("rollback", "app", "1").ends(0)


@pytest.mark.parametrize("released", RELEASED[:1], indirect=True)
def test_its_hook_says_so_where_it_cannot_find_the_revision(helm, widgets, old_chart):
    values = {"release": {"enabled": True, "resources": [widgets.name]}}
    helm.deploy(old_chart(values)).ends(0)
    helm("uninstall", "app", "--keep-history").ends(0)
    helm.deploy(old_chart(values, templates=[widgets.object("new")])).ends(1, "cannot tell which revision of app")


def test_its_values_render_with_todays_chart_into_the_same_documents(offline_helm, released, tmp_path):
    def documents(snippet, values):
        chart = write_chart(
            tmp_path / "app", snippet=None, templates=['{{ include "waiter.hook" . }}'], values=DEFAULTS
        )
        for old in chart.glob("charts/*"):
            old.unlink()
        offline_helm("package", snippet, "-d", chart / "charts").ends(0)
        rendered = offline_helm.render(chart, "-f", values, "--set=waiter.image.repository=waiter")
        return [obj["data"] for obj in rendered if obj["kind"] == "ConfigMap" and from_config_map(obj)]

    files = [*released.glob("examples/*/values.yaml"), *released.glob("examples/recipes/*.values.yaml")]
    assert len(files) >= 6
    for values in files:
        assert documents(SNIPPET, values) == documents(released, values) != [], values
