"""The tests of guarded data, with and without a targetNamespace, and what only Flux can get wrong."""

import itertools
import json

import pytest

from tests.helm import test_guarding_data as shared
from tests.support.api import eventually
from tests.support.clients import Result
from tests.support.kinds import Kind, with_fields

globals().update({name: value for name, value in vars(shared).items() if name.startswith("test_") or name == "kind"})


class FluxClient:
    keeps_lists = False

    def __init__(self, api, flux, home, namespace):
        self._api, self._flux, self._namespace, self._heard = api, flux, namespace, set()
        self._versions = itertools.count()
        self.release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease"}
        self.release["metadata"] = {"name": "shop", "namespace": home}
        self.spec = {"interval": "1h", "releaseName": "app", "install": {"disableWait": True}}
        self.spec |= {"upgrade": {"disableWait": True}} | ({"targetNamespace": namespace} if home != namespace else {})

    def deploy(self, chart, *, rolls_back=False, takes_over=False):
        # Flux upgrades only for a new version.
        metadata = {"apiVersion": "v2", "name": chart.name, "version": f"1.0.{next(self._versions)}"}
        (chart / "Chart.yaml").write_text(json.dumps(metadata))
        spec = self.spec | {"chart": self._flux.publish(chart, self.release["metadata"]["namespace"])}
        for action in ("install", "upgrade"):
            spec[action] = spec[action] | {"remediation": {"remediateLastFailure": rolls_back}}
        self._api.patch(self.release, {"spec": spec}) or self._api.create(self.release | {"spec": spec})
        eventually(self._has_ended, timeout=150)
        ready = self._flux.condition(self.release, "Ready")
        return Result(ready["status"] == "True", self._news(self._flux.condition(self.release, "Released")))

    def uninstall(self):
        self._api.delete(self.release)
        again = {"reconcile.fluxcd.io/requestedAt": str(next(self._versions))}
        self._api.patch(self.release, {"metadata": {"annotations": again}})
        # Flux tries a failed uninstall for ever, so the hook's pod is what shows the end of an attempt.
        eventually(lambda: not self._api.get(self.release) or self._new_failed_pods(), timeout=150)
        return Result(not self._api.get(self.release), self._news({}))

    def _has_ended(self):
        if not (ready := self._flux.condition(self.release, "Ready")):
            return False
        if ready["status"] == "True":
            return self._api.get(self.release)["status"]["observedGeneration"] == ready["observedGeneration"]
        if "templates/waiter.yaml:" in ready["message"]:  # Flux tries a chart that does not render for ever
            return True
        is_waiting = ready["reason"] in ("SourceNotReady", "Progressing")
        return not is_waiting and bool(self._flux.condition(self.release, "Stalled"))

    def _news(self, condition):
        """What a user finds on the HelmRelease. Failed pods count only where there is no Event of the waiter's."""
        home = self.release["metadata"]["namespace"]
        events = [each for each in self._api.list("v1", "Event", home) if each.get("reason", "").startswith("Waiter")]
        events = self._unheard(events)
        pods = self._new_failed_pods()
        self._heard |= {each["metadata"]["uid"] for each in (*events, *pods)}
        said = [each["message"] for each in events] or [str(each["status"]) for each in pods]
        return " ".join([condition.get("message", ""), *said])

    def _new_failed_pods(self):
        return self._unheard(self._api.list("v1", "Pod", self._namespace, "fieldSelector=status.phase=Failed"))

    def _unheard(self, objects):
        return [each for each in objects if each["metadata"]["uid"] not in self._heard]


@pytest.fixture(params=["beside it", "with a targetNamespace"])
def client(request, api, flux, namespace):
    return FluxClient(api, flux, namespace if request.param == "beside it" else api.namespace(), namespace)


def test_flux_itself_deletes_the_items_of_a_kept_list(api, flux, namespace, chart, widgets):
    """It unpacks a List before Helm stores it, so an ordered uninstall deletes no more than Flux would."""
    client = FluxClient(api, flux, namespace, namespace)
    items = [widgets.object("listed"), widgets.object("kept", annotations={shared.POLICY: "keep"})]
    client.deploy(chart(snippet=None, templates=[shared.kept_list(*items)])).passes()
    assert api.get(widgets.object("listed", namespace))
    client.uninstall().passes()
    assert not api.get(widgets.object("listed", namespace))
    assert api.get(widgets.object("kept", namespace))


def test_crds_apply_fails_from_the_first_revision_until_flux_leaves_crds_alone(api, client, chart, kind):
    def deploy(**fields):
        return client.deploy(
            chart({"crds": {"apply": True}}, crds=[Kind(group=kind.group, schema=with_fields(**fields)).crd()])
        )

    deploy(a=shared.TEXT).fails("upgrade: {crds: Skip}")
    client.spec["upgrade"]["crds"] = "Skip"
    deploy(a=shared.TEXT).passes()
    precious = api.create(kind.object("precious", api.namespace(), spec={"a": "x"}))
    deploy(b=shared.TEXT).fails("remove spec.a")
    assert shared.is_whole(api, precious)


def test_with_release_off_a_failure_reaches_the_helm_release_that_is_named(api, flux, client, chart):
    named = {key: client.release[key] for key in ("apiVersion", "kind")} | client.release["metadata"]
    values = shared.NEVER | {"release": {"enabled": False}, "report": {"object": named}}
    client.deploy(chart(values)).fails("absent")
    assert "absent" in flux.events(client.release)


EVERYTHING = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]
BUILT_IN = ["", "apps", "batch", "rbac.authorization.k8s.io", "coordination.k8s.io"]


@pytest.mark.parametrize("is_narrow", [False, True])
def test_a_tenant_with_no_target_namespace_goes_on_working(api, flux, namespace, chart, widgets, is_narrow):
    client = FluxClient(api, flux, namespace, namespace)
    client.spec["serviceAccountName"], _ = api.account(namespace)
    rules = [EVERYTHING[0] | {"apiGroups": [*BUILT_IN, widgets.group]}] if is_narrow else EVERYTHING
    api.grant(namespace, client.spec["serviceAccountName"], rules)
    values = {"release": {"resources": [widgets.name]}} if is_narrow else {}
    for size in (1, 2):
        client.deploy(chart(values, values={"size": size})).passes()


def test_a_tenant_with_a_target_namespace_is_told_the_line_to_add(api, flux, namespace, chart):
    home = api.namespace()
    client = FluxClient(api, flux, home, namespace)
    client.spec["serviceAccountName"], _ = api.account(home)
    for place in (home, namespace):
        api.grant(home, client.spec["serviceAccountName"], EVERYTHING, place)
    marker = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "marker", "namespace": namespace}}
    client.deploy(chart(templates=[marker])).fails(f"storageNamespace: {home}")
    assert not api.get(marker)
    client.deploy(chart(templates=[marker], values={"size": 2})).fails("set waiter.storageNamespace")
    client.deploy(chart({"storageNamespace": home}, templates=[marker])).passes()
