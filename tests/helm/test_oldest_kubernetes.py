"""The main scenarios on the oldest Kubernetes that is supported, which has no aggregated discovery."""

import json

import pytest

from tests.support import tools
from tests.support.control_plane import ControlPlane
from tests.support.helm import Helm
from tests.support.kinds import OPEN, Kind, ready, stalled, unready
from tests.support.node import Node

pytestmark = pytest.mark.xdist_group("oldest")


@pytest.fixture(scope="module")
def api():
    with ControlPlane(tools.OLDEST_KUBERNETES) as plane:
        yield plane.api


@pytest.fixture(scope="module")
def widgets(api):
    return Kind(short=("wi",)).install(api)


@pytest.fixture(scope="module")
def node(api, image_if_possible):
    with Node(api, image_if_possible) as running:
        yield running


def test_hooks(api, node, namespace, held, live, hook_says, tmp_path):
    helm, chart = (
        Helm("helm3", tmp_path, api.kubeconfig(namespace)),
        held({"guard": {"enabled": True}}, crds=[Kind("Other").crd()]),
    )
    installing = helm.deploy(chart)
    hook_says("no status yet")
    api.set_status(live(), ready())
    installing.ends(0)
    upgrading = helm.deploy(chart, "--set=size=huge")
    hook_says("stale")
    api.set_status(live(generation=2), stalled(2))
    upgrading.ends(1, "quota exceeded")
    helm.deploy(held({"timeout": "5s", "prerequisites": [{"crd": "absent.example.com"}]})).ends(1, "not ready after 5")


def test_short_names_watches_schemas_and_a_late_crd(api, namespace, make, wait):
    plain = Kind("Plain", subresource=False, schema={"type": "object", "properties": {"spec": OPEN}})
    made, document = make("a", unready()), {"targets": [{"crd": plain.name, "for": "served", "fields": "spec"}]}
    running = wait("wi/a", "plain/a", f"crd/{plain.name}", "--config=-", stdin=json.dumps(document)).says(
        "still provisioning"
    )
    api.create(plain.install(api).object("a", namespace))
    api.set_status(made, ready())
    assert "retrying" not in running.ends(0, "4 ready").err
