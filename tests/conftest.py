"""Each test worker starts one cluster when it first needs it. Tests share it through namespaces and unique groups."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.api import eventually
from tests.support.control_plane import ControlPlane
from tests.support.helm import Helm, write_chart
from tests.support.image import Image, why_unavailable
from tests.support.kinds import Kind
from tests.support.node import Node
from tests.support.process import WAITER, Process

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Helm says only that a hook's Job is in progress, so a failure shows what became of the hooks."""
    report = yield
    if report.failed and hasattr(report.longrepr, "addsection") and {"node", "namespace"} <= item.funcargs.keys():
        report.longrepr.addsection("the hooks", item.funcargs["node"].describe(item.funcargs["namespace"]))
    return report


@pytest.fixture(scope="session")
def api():
    with ControlPlane() as plane:
        yield plane.api


@pytest.fixture
def namespace(api):
    return api.namespace()


@pytest.fixture(scope="session")
def widgets(api):
    return Kind().install(api)


@pytest.fixture
def make(api, widgets, namespace):
    return lambda name, status=None, **more: api.create(widgets.object(name, namespace, status, **more))


@pytest.fixture
def waiter():
    """Start the command. With no kubeconfig it has no cluster."""
    started = []

    def start(*arguments, kubeconfig="/nonexistent", stdin=None, environment=None):
        started.append(Process([*WAITER, *arguments], {"KUBECONFIG": kubeconfig} | (environment or {}), stdin))
        return started[-1]

    yield start
    for process in started:
        process.popen.kill()


@pytest.fixture
def wait(api, namespace, waiter):
    """Start `waiter wait` in the test's namespace, as the administrator unless a token is given."""

    def start(*arguments, token=None, cluster=None, **more):
        return waiter("wait", *arguments, kubeconfig=api.kubeconfig(namespace, token=token, **(cluster or {})), **more)

    return start


@pytest.fixture(scope="session")
def public_folder():
    """A folder that the image's user can enter."""
    folder = Path(tempfile.mkdtemp(prefix="waiter-public-"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def image_if_possible(public_folder):
    if reason := why_unavailable():
        assert not os.environ.get("CI"), reason
        return None
    return Image().copy_to(public_folder / "root")


@pytest.fixture(scope="session")
def image(image_if_possible):
    return image_if_possible or pytest.skip(why_unavailable())


@pytest.fixture(scope="session")
def node(api, image_if_possible):
    """Runs hook pods from the image, or as plain processes where no image can be built."""
    with Node(api, image_if_possible) as running:
        yield running


@pytest.fixture(params=["helm3", "helm4"])
def helm(request, api, node, namespace, tmp_path):
    return Helm(request.param, tmp_path, api.kubeconfig(namespace))


@pytest.fixture
def helm3(api, node, namespace, tmp_path):
    """For what does not depend on Helm's version."""
    return Helm("helm3", tmp_path, api.kubeconfig(namespace))


@pytest.fixture(params=["helm3", "helm4"])
def offline_helm(request, tmp_path):
    return Helm(request.param, tmp_path)


@pytest.fixture
def chart(tmp_path):
    return lambda waiter=None, **more: write_chart(tmp_path / "app", waiter, **more)


@pytest.fixture
def held(chart, widgets):
    """A chart with one Widget named after the release, which the hook waits for."""

    def write(waiter=None, **more):
        widget = widgets.object("{{ .Release.Name }}", spec={"size": "{{ .Values.size }}"})
        target = {"resource": widgets.name, "name": "{{ .Release.Name }}"}
        return chart({"targets": [target]} | (waiter or {}), templates=[widget], values={"size": "small"}, **more)

    return write


@pytest.fixture
def live(api, widgets, namespace):
    """Wait for a Widget to exist at a generation, and return it."""

    def find(name="app", generation=1, kind=widgets, where=namespace):
        return eventually(
            lambda: (
                (found := api.get(kind.object(name, where))) and found["metadata"]["generation"] == generation and found
            )
        )

    return find


@pytest.fixture
def hook_says(api, namespace):
    """Wait until a running hook has logged this, and return its pod."""

    def find(text, where=namespace):
        pods = api.list("v1", "Pod", where, "fieldSelector=status.phase=Running")
        return next((pod for pod in pods if text in api.send("GET", f"{api.path(pod)}/log").data.decode()), None)

    return lambda *arguments: eventually(lambda: find(*arguments))
