"""On a cluster of its own, since a CRD that cannot be converted stalls the garbage collector."""

import base64
import json

from tests.support.api import eventually
from tests.support.control_plane import ControlPlane, free_ports
from tests.support.helm import Helm
from tests.support.kinds import Kind, ready, with_fields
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


def test_crds_are_applied_around_a_webhook_that_is_down(waiter):
    with ControlPlane(controllers=False) as plane:
        api = plane.api
        client = {"url": f"https://127.0.0.1:{free_ports(1)[0]}"}
        conversion = {"strategy": "Webhook", "webhook": {"clientConfig": client, "conversionReviewVersions": ["v1"]}}
        injected = {"webhook": {"clientConfig": {"caBundle": base64.b64encode(api.ca.read_bytes()).decode()}}}

        def apply(kind, *, stores="v1", converts=None, names="ab"):
            crd = Kind(group=kind.group, schema=with_fields(**{name: {"type": "string"} for name in names})).crd()
            (first,) = crd["spec"]["versions"]
            crd["spec"]["versions"] = [first | {"name": name, "storage": name == stores} for name in ("v1", "v2")]
            crd["spec"] |= {"conversion": converts} if converts else {}
            return waiter("apply-crds", "-f", "-", "--timeout=60s", stdin=json.dumps(crd), kubeconfig=api.kubeconfig())

        def strategy(kind):
            return api.get(kind.crd())["spec"]["conversion"]["strategy"]

        for turned_off in (None, {"strategy": "None"}):
            kind = Kind()
            apply(kind).ends(0)
            made = api.create(kind.object("one", "default", spec={"a": "x"}))
            apply(kind, stores="v2", converts=conversion).ends(3, "nothing shows that it is up")
            apply(kind, converts=conversion).ends(0, "gained its conversion webhook")
            api.patch(kind.crd(), {"spec": {"conversion": injected}}, "cainjector")
            apply(kind, stores="v2", converts=conversion).ends(3, "it does not work")
            apply(kind, converts=conversion, names="ac").ends(0, "lost spec.b")
            apply(kind, converts=turned_off, names="ac").ends(0, "lost its conversion webhook")
            assert (strategy(kind), api.get(made)["spec"]) == ("None", {"a": "x"})

            api.patch(kind.crd(), {"spec": {"conversion": conversion}}, "operator")
            apply(kind, converts=turned_off, names="acd").ends(0, "gained spec.d")
            assert strategy(kind) == "Webhook"
