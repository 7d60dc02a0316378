"""The parts of the automatic judgement that rest on what a real server says of a kind."""

import base64
import json
import time
from dataclasses import replace

import pytest

from tests.support import tools
from tests.support.api import eventually
from tests.support.control_plane import ControlPlane
from tests.support.kinds import OPEN, Kind, condition, ready, stalled
from tests.support.process import Process
from tests.support.proxy import Proxy
from tests.support.workloads import workload
from tests.unit.cases import closed
from waiter.base.timing import SCHEMA_GRACE

CLOSED = {"type": "object", "properties": {"spec": OPEN}}


def with_status(schema):
    return {"type": "object", "properties": {"spec": OPEN, "status": schema}}


@pytest.mark.parametrize(
    ("subresource", "schema", "code"),
    [
        (False, CLOSED, 0),
        (True, CLOSED, 0),
        (True, with_status({"type": "object"}), 0),
        (True, with_status(OPEN), 1),
        (False, OPEN, 1),
        (False, CLOSED | OPEN, 1),
        (False, Kind().schema, 1),
    ],
)
def test_existence_is_enough_only_for_a_kind_that_cannot_have_a_status(api, namespace, wait, subresource, schema, code):
    kind = Kind(subresource=subresource, schema=schema).install(api)
    api.create(kind.object("a", namespace))
    account, token = api.account(namespace)
    api.grant(namespace, account, [kind.rule("a")])
    running = wait(f"{kind.name}/a", token=token)
    if code:
        running.says("it has no status yet").keeps_running(2.5)
    else:
        running.ends(0, "cannot have a status")


def test_printer_columns_find_a_field_that_no_convention_knows(api, namespace, wait):
    kind = Kind(columns=({"name": "Status", "type": "string", "jsonPath": ".status.boiler.mood"},)).install(api)
    made = api.create(kind.object("a", namespace, {"boiler": {"mood": "Provisioning"}}))
    running = wait(f"{kind.name}/a", "-o", "json").says("Status column is Provisioning")
    api.set_status(made, {"boiler": {"mood": "Running"}})
    assert running.ends(0).objects[0]["rule"] == "columns"
    assert "retrying" not in running.err


def test_stalled_ends_the_wait_early_unless_fail_on_replaces_it(widgets, make, wait):
    make("a", stalled())
    wait(f"{widgets.name}/a", f"{widgets.name}/absent").ends(3, "Stalled is True: quota exceeded")
    wait(f"{widgets.name}/a", "--for=condition=Ready").ends(3)
    wait(f"{widgets.name}/a", "--fail-on=condition=Broken", "--timeout=0").ends(1)


def test_the_kinds_that_started_the_project(api, namespace, wait):
    """Their CRDs are cut down to what matters here: the group, the kind, and whether a status is declared."""
    workspace = Kind("Workspace", "app.terraform.io", "v1alpha1")
    certificate, issuer, request = (
        Kind(name, "cert-manager.io") for name in ("Certificate", "ClusterIssuer", "CertificateRequest")
    )
    silent = [Kind(name, "monitoring.coreos.com") for name in ("PrometheusRule", "ServiceMonitor")]
    silent += [
        Kind("Mapping", "getambassador.io", "v3alpha1"),
        Kind("Listener", "getambassador.io", "v3alpha1", subresource=False, schema=OPEN),
    ]
    kinds = [kind.install(api) for kind in (workspace, certificate, issuer, request, *silent)]
    made = {kind.kind: api.create(kind.object("a", namespace)) for kind in kinds}
    wait(*(f"{kind.name}/a" for kind in silent), "--timeout=0").ends(0, "4 ready")

    api.set_status(made["Workspace"], {"runStatus": "planning"})
    api.set_status(made["Certificate"], {"conditions": [condition(), condition("Issuing", message="renewing")]})
    old_workspace = "workspaces.v1alpha1.app.terraform.io/a"  # another test may have added the newer operator's version
    running = wait(old_workspace, f"{certificate.name}/a", f"{issuer.name}/a")
    running.says("status.runStatus is planning").says("Issuing is True: renewing").says("no status yet")
    api.set_status(made["Workspace"], {"runStatus": "applied"})
    for name in ("Certificate", "ClusterIssuer"):
        api.set_status(made[name], {"conditions": [condition(observedGeneration=1)]})
    running.ends(0)

    api.set_status(made["Workspace"], {"runStatus": "errored"})
    api.set_status(made["CertificateRequest"], {"conditions": [condition("Denied", message="by policy")]})
    wait(old_workspace, f"{request.name}/a").ends(3, "errored", "by policy")


def test_a_deployment_waits_for_its_pods_and_a_secret_is_never_quoted(api, namespace, wait):
    labels, named = {"app": "a"}, {"name": "a", "namespace": namespace}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "none"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    api.create({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": named, "spec": spec})
    api.create({"apiVersion": "v1", "kind": "Secret", "metadata": named, "stringData": {"key": "hunter2"}})
    running = wait("deploy/a", "secret/a", f"ns/{namespace}", "apiservice/v1.apps").says(
        "status.availableReplicas is 0, not 1"
    )
    (pod,) = api.list("v1", "Pod", namespace)
    api.set_status(pod, {"phase": "Running", "conditions": [condition()]})
    running.ends(0, "4 ready")
    for rule, code in (("jsonpath={.data.key}", 0), ("jsonpath={.data}=x", 1), ("cel=int(data.key) > 1", 1)):
        done = wait("secret/a", f"--for={rule}", "--timeout=0", "-v", "-o", "json").ends(code)
        assert base64.b64encode(b"hunter2").decode() not in done.out + done.err


def test_only_the_metadata_of_a_secret_is_fetched(api, namespace, wait):
    asked = []
    with Proxy(api) as proxy:
        proxy.fault = lambda exchange: "/secrets" in exchange.path and asked.append(exchange.headers["Accept"])
        running = wait("secret/a", cluster={"server": proxy.url})
        eventually(lambda: proxy.watches)
        api.create({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "namespace": namespace}})
        running.ends(0)
    assert all(accept.startswith("application/json;as=PartialObjectMetadata") for accept in asked)


def test_a_status_of_any_shape_is_pending_and_not_a_crash(api, namespace, wait):
    kind = Kind(subresource=False, schema=OPEN).install(api)
    shapes = [
        "Ready",
        7,
        [1],
        {"conditions": "x"},
        {"conditions": [None, 3, {"type": [], "status": {}}]},
        {"observedGeneration": {}},
    ]
    for index, shape in enumerate(shapes):
        api.create(kind.object(f"o{index}", namespace, shape))
    wait(kind.name, "--all", "--timeout=0").ends(1, f"{len(shapes)} pending\n")


FORMS = [
    *("condition=Ready", "condition=ready", "condition=Ready=true", "condition=Ready=False", "condition=Synced=False"),
    *(
        "condition=Absent",
        "condition=Old",
        "create",
        "delete",
        "jsonpath={.status.phase}=Up",
        "jsonpath={.status.phase}=up",
    ),
    *(
        "jsonpath=.status.phase=Up",
        "jsonpath={status.phase}='Up'",
        "jsonpath={.status.phase}",
        "jsonpath={.status.absent}",
    ),
    *(
        "jsonpath={.status.count}=3",
        "jsonpath={.status.ratio}=0.5",
        "jsonpath={.status.on}=true",
        "jsonpath={.status.off}",
    ),
    *(
        "jsonpath={.status.list[1]}=b",
        "jsonpath={.status.list[-1]}=b",
        "jsonpath={.status.list[*]}=a",
        "jsonpath={.status.list[0:1]}=a",
    ),
    *("jsonpath={.status.list}=a", "jsonpath={.status.list}", "jsonpath={.status.list[5]}", "jsonpath={..depth}=2"),
    *(
        r"jsonpath={.metadata.labels.a\.b/c-d}=e",
        r"jsonpath={.metadata.labels['a\.b/c-d']}=e",
        "jsonpath={.status.deep.*}=2",
    ),
    'jsonpath={.status.conditions[?(@.type=="Ready")].status}=True',
    "jsonpath={.status.conditions[?(@.type=='Synced')].status}=True",
    "jsonpath={.status.conditions[?(@.observedGeneration<1)].type}=Old",
    "jsonpath={.status.conditions[?(@.message)].type}=Ready",
]


def test_the_for_forms_agree_with_the_real_kubectl(api, namespace, widgets, make, wait):
    conditions = [condition(message="yes"), condition("Synced", "False"), condition("Old", observedGeneration=0)]
    status = {
        "phase": "Up",
        "count": 3,
        "ratio": 0.5,
        "on": True,
        "off": False,
        "list": ["a", "b"],
        "deep": {"depth": 2},
    }
    make("a", ready() | status | {"conditions": conditions}, labels={"a.b/c-d": "e"})
    document = json.dumps({"targets": [{"resource": widgets.name, "name": "a", "for": form} for form in FORMS]})
    ours = [
        each["state"] == "ready"
        for each in wait("--config", "-", "--timeout=0", "-o", "json", stdin=document).ends(1).objects
    ]
    kubectl = [tools.tool("kubectl"), "wait", f"{widgets.name}/a", f"--cache-dir={api.folder}/cache"]
    environment = {"KUBECONFIG": api.kubeconfig(namespace)}
    theirs = [
        Process(
            [*kubectl, f"--for={form}", f"--timeout={'20s' if form == 'create' else '0'}"], environment
        ).popen.wait()
        == 0
        for form in FORMS
    ]
    assert dict(zip(FORMS, ours, strict=True)) == dict(zip(FORMS, theirs, strict=True))
    assert 10 < sum(theirs) < len(FORMS) - 8


def test_the_servers_schema_is_evidence_and_one_that_cannot_be_read_proves_nothing(api, namespace, wait):
    counted = Kind(schema=with_status(closed(phase="string", replicas="integer", readyReplicas="integer"))).install(api)
    plain = Kind("Plain", schema=with_status(closed(id="string"))).install(api)
    made = api.create(counted.object("a", namespace, {"phase": "Running", "replicas": 3}))
    api.create(plain.object("a", namespace, {"id": "p-1"}))
    with Proxy(api) as proxy:
        proxy.fail(1000, lambda exchange: exchange.refuse(500, "Broken"), lambda exchange: exchange.is_schema)
        wait(f"{counted.name}/a", "--timeout=5s", cluster={"server": proxy.url}).ends(1, "Broken")
    for is_forbidden in (lambda exchange: exchange.is_schema, lambda exchange: exchange.path.startswith("/openapi/")):
        with Proxy(api) as proxy:
            proxy.fail(1000, lambda exchange: exchange.refuse(403, "Forbidden"), is_forbidden)
            done = wait(f"{counted.name}/a", "-o", "json", cluster={"server": proxy.url}).ends(0, "may not be read")
            assert not done.objects[0]["proven"]
    running = wait(f"{counted.name}/a", f"{plain.name}/a", "-o", "json").says("readyReplicas is 0 of 3").keeps_running()
    api.set_status(made, {"readyReplicas": 3})
    assert [each["basis"] for each in running.ends(0).objects] == ["status", "written"]


@pytest.mark.parametrize("timeout", ["0", "60s"])
def test_a_status_does_not_pass_in_the_moment_before_its_schema_is_published(api, namespace, wait, timeout):
    counted = Kind(schema=with_status(closed(phase="string", replicas="integer", readyReplicas="integer"))).install(api)
    api.create(counted.object("a", namespace, {"phase": "Running", "replicas": 3}))
    with Proxy(api) as proxy:
        struck = proxy.withhold_schemas(3)
        running = wait(f"{counted.name}/a", f"--timeout={timeout}", cluster={"server": proxy.url})
        running.says("readyReplicas is 0 of 3")
        running.ends(1) if timeout == "0" else running.keeps_running()
        assert struck


def test_one_slow_answer_from_before_a_schema_was_published_does_not_use_up_the_hold(api, namespace, wait):
    counted = Kind(schema=with_status(closed(phase="string", replicas="integer", readyReplicas="integer"))).install(api)
    api.create(counted.object("a", namespace, {"phase": "Running", "replicas": 3}))

    def refuse_slowly(exchange):
        time.sleep(SCHEMA_GRACE + 0.2)
        return exchange.refuse(404, "NotFound")

    with Proxy(api) as proxy:
        struck = proxy.fail(1, refuse_slowly, lambda exchange: exchange.is_schema)
        wait(f"{counted.name}/a", "--timeout=0", cluster={"server": proxy.url}).ends(1, "readyReplicas is 0 of 3")
        assert struck


def test_a_schema_that_was_late_once_is_waited_for_again(api, namespace, wait):
    fields = {"phase": "string", "replicas": "integer", "readyReplicas": "integer"}
    counted = Kind(schema=with_status(closed(**fields))).install(api)
    api.create(counted.object("a", namespace, {"phase": "Running", "replicas": 3}))
    wider = replace(counted, schema=with_status(closed(**fields, note="string")))
    with Proxy(api) as proxy:
        proxy.withhold_schemas(1)
        running = wait(f"{counted.name}/a", "--settle=0", cluster={"server": proxy.url})
        running.says("readyReplicas is 0 of 3").keeps_running(SCHEMA_GRACE)
        struck = proxy.withhold_schemas(3)  # enough for the read that confirms a pass, and less than the hold
        api.patch(counted.crd(), {"spec": wider.crd()["spec"]})
        eventually(lambda: struck)
        running.keeps_running(SCHEMA_GRACE)


def test_a_server_that_never_publishes_a_schema_does_not_fail_one_look(api, widgets, make, wait):
    make("a", {"phase": "Running"})
    with Proxy(api) as proxy:
        struck = proxy.withhold_schemas(1000)
        wait(f"{widgets.name}/a", "--timeout=0", cluster={"server": proxy.url}).ends(0, "has not published")
        assert struck


def test_a_schema_is_read_again_when_its_crd_changes(api, namespace, wait):
    kind = Kind(schema=with_status(closed(phase="string"))).install(api)
    api.create(kind.object("a", namespace))
    running = wait(f"{kind.name}/a").says("it has no status yet")
    versions = kind.crd()["spec"]["versions"]
    api.patch(kind.crd(), {"spec": {"versions": [versions[0] | {"schema": {"openAPIV3Schema": CLOSED}}]}})
    running.ends(0, "cannot have a status")


def test_an_unknown_status_must_stand_unchanged_and_a_pause_is_warned_of(api, widgets, make, wait):
    make("paused", spec={"paused": True})
    wait(f"{widgets.name}/paused").ends(0, "warning: Widget", "spec.paused is true")
    passing, failing = (
        wait(f"{widgets.name}/a", f"--unknown={policy}", "--settle=4s", "-o", "json") for policy in ("pass", "fail")
    )
    for each in (passing, failing):
        each.says("pending: ")
    made = make("a", {"phase": "Cruise"})  # only now, since the time before a slow start would count
    passing.says("must first stand unchanged")
    failing.says("must first stand unchanged").keeps_running(1)
    changed = time.monotonic()
    api.set_status(made, {"phase": "Orbit"})
    (found,) = passing.ends(0, "warning: Widget").objects
    assert time.monotonic() - changed >= 4
    assert (found["basis"], found["proven"]) == ("assumed", False)
    failing.ends(3, "add to waiter.overrides")


def test_an_evicted_pod_leaves_a_selection_but_still_fails_by_name(api, namespace, wait):
    def pod(name, status):
        spec = {"containers": [{"name": "a", "image": "none"}]}
        metadata = {"name": name, "namespace": namespace}
        api.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status})

    eventually(lambda: api.list("v1", "ServiceAccount", namespace))
    pod("old", {"phase": "Failed", "reason": "Evicted"})
    running = wait("pods", "--all").says("no object matches yet")
    pod("new", {"phase": "Running", "conditions": [condition()]})
    running.ends(0, "1 ready")
    wait("pod/old").ends(3, "Evicted")
    wait("pods", "--all", "--for=delete", "--field-selector=metadata.name=old", "--timeout=0").ends(1)


def test_a_live_crd_that_lacks_fields_of_its_manifest(api, wait):
    kind = Kind(schema={"type": "object", "properties": {"spec": closed(size="integer")}}).install(api)
    newer = replace(kind, schema={"type": "object", "properties": {"spec": closed(size="integer", colour="string")}})
    wait("-f", "-", stdin=json.dumps(newer.crd())).ends(0, "warning: ", "lacks spec.colour", "--compare-crds")
    running = wait("-f", "-", "--compare-crds", stdin=json.dumps(newer.crd())).says("lacks spec.colour").keeps_running()
    api.patch(kind.crd(), {"spec": newer.crd()["spec"]})
    assert "warning" not in running.ends(0).err


def test_nothing_is_gone_while_an_aggregated_api_that_may_serve_it_is_down(waiter):
    with ControlPlane(controllers=False) as plane:
        spec = {"group": "far.example.com", "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1}
        spec |= {"service": {"namespace": "default", "name": "absent"}, "insecureSkipTLSVerify": True}
        named = {
            "apiVersion": "apiregistration.k8s.io/v1",
            "kind": "APIService",
            "metadata": {"name": "v1.far.example.com"},
        }
        plane.api.create(named | {"spec": spec})
        eventually(lambda: plane.api.call("GET", "/apis/far.example.com"))
        running = waiter("wait", "gadget/a", "--for=delete", kubeconfig=plane.api.kubeconfig())
        running.says("far.example.com is not available").keeps_running()
        plane.api.delete(named)
        running.ends(0, "no CRD defines gadget")


@pytest.mark.parametrize("chosen", [["job/once"], ["jobs", "--all"]])
def test_a_job_that_was_seen_complete_stays_so_once_its_ttl_has_removed_it(api, namespace, widgets, make, wait, chosen):
    made = make("a", {"phase": "Pending"})
    job = workload(made, "once", "Job")
    job = api.create(job | {"spec": job["spec"] | {"ttlSecondsAfterFinished": 600}})
    other = json.dumps({"targets": [{"resource": widgets.name, "name": "a"}]})
    running = wait(*chosen, "--config=-", stdin=other).says("no Complete condition yet")
    api.set_status(eventually(lambda: api.list("v1", "Pod", namespace))[0], {"phase": "Succeeded"})
    running.says("Complete is True")
    api.delete(job, propagationPolicy="Foreground")  # as the TTL controller does
    eventually(lambda: not api.get(job))
    api.set_status(made, {"phase": "Running"})
    running.ends(0)
