import pytest

from tests.support.api import eventually
from tests.support.helm import write_chart

HOOK_KINDS = [
    *(("v1", kind) for kind in ("ServiceAccount", "ConfigMap", "Pod")),
    *(("rbac.authorization.k8s.io/v1", kind) for kind in ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")),
    ("networking.k8s.io/v1", "NetworkPolicy"),
    ("batch/v1", "Job"),
]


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
def leftovers(api, namespace):
    def find():
        found = [
            obj
            for version, kind in HOOK_KINDS
            for obj in api.list(version, kind, namespace, "labelSelector=app.kubernetes.io/name=waiter")
        ]
        return [obj for obj in found if "namespace" in obj["metadata"] or obj["metadata"]["name"] not in before]

    before = set()
    before = {obj["metadata"]["name"] for obj in find()}
    return find


@pytest.fixture
def hook_says(api, namespace):
    """Wait until a running hook has logged this, and return its pod."""

    def find(text, where=namespace):
        pods = api.list("v1", "Pod", where, "fieldSelector=status.phase=Running")
        return next((pod for pod in pods if text in api.send("GET", f"{api.path(pod)}/log").data.decode()), None)

    return lambda *arguments: eventually(lambda: find(*arguments))
