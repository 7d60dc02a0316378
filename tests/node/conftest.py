"""These replace the fixtures of the same names, so that pods run on the real node."""

import pytest

from tests.node.guest import SERVICES, real_node
from tests.support.control_plane import ControlPlane
from tests.support.helm import Helm
from tests.support.image import Image


@pytest.fixture(scope="session")
def api():
    with ControlPlane(real_services=SERVICES) as plane:
        yield plane.api


@pytest.fixture(scope="session")
def node(api):
    with real_node(api, Image()) as running:
        yield running


@pytest.fixture
def namespace(api):
    return api.namespace(labels={"pod-security.kubernetes.io/enforce": "restricted"})


@pytest.fixture
def helm(request, api, node, namespace, tmp_path):
    yield Helm(request.param, tmp_path, api.kubeconfig(namespace))
    for version, kind in (("apps/v1", "StatefulSet"), ("batch/v1", "Job"), ("v1", "Pod")):  # the node is slow enough
        for obj in api.list(version, kind, namespace):
            api.delete(obj)
