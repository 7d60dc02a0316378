"""On a cluster of its own, since a CRD that cannot be converted stalls the garbage collector."""

from tests.support.api import eventually
from tests.support.control_plane import ControlPlane, free_ports
from tests.support.helm import Helm
from tests.support.kinds import Kind, ready
from tests.support.node import Node


def test_a_conversion_webhook_that_is_down_is_pending_in_the_servers_words(image_if_possible, chart, tmp_path):
    with ControlPlane() as plane, Node(plane.api, image_if_possible):
        api, kind = plane.api, Kind().install(plane.api)
        api.create(kind.object("a", "default", ready()))
        (version,) = kind.crd()["spec"]["versions"]
        webhook = {"clientConfig": {"url": f"https://127.0.0.1:{free_ports(1)[0]}"}, "conversionReviewVersions": ["v1"]}
        versions = [version, version | {"name": "v2", "storage": False}]
        api.patch(
            kind.crd(), {"spec": {"versions": versions, "conversion": {"strategy": "Webhook", "webhook": webhook}}}
        )
        eventually(lambda: api.call("GET", f"/apis/{kind.group}/v2"))

        written, names = chart({"targets": [{"resource": kind.name, "name": "a"}]}), ("helm3", "helm4")
        running = [Helm(name, tmp_path, api.kubeconfig()).deploy(written, release=name) for name in names]

        def logs():
            return [api.send("GET", f"{api.path(pod)}/log").data for pod in api.list("v1", "Pod", "default")]

        eventually(lambda: sum(b"conversion webhook" in log for log in logs()) == len(names))
        api.patch(kind.crd(), {"spec": {"conversion": {"strategy": "None", "webhook": None}}})
        for installing in running:
            installing.ends(0)
