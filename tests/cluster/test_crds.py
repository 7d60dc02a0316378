"""When a CRD, and its kind, can be used."""

import json

from tests.support.api import eventually
from tests.support.kinds import OPEN, Kind
from tests.support.webhook import Webhook


def document(**target):
    return {"stdin": json.dumps({"targets": [target]})}


def test_a_kind_can_be_used_as_soon_as_the_wait_ends(api, namespace, wait):
    kind = Kind()
    running = wait(f"crd/{kind.name}").says("does not exist yet")
    api.create(kind.crd())
    running.ends(0)
    assert api.send("POST", f"/apis/{kind.group}/v1/namespaces/{namespace}/widgets", kind.object("a")).status == 201


def test_served_needs_no_permission_and_a_crd_being_deleted_is_not_ready(api, namespace, wait):
    kind, token = Kind(), api.account(namespace)[1]
    running = wait(f"crd/{kind.name}", "--for=served", token=token).says("is not served yet")
    kind.install(api)
    running.ends(0)
    api.create(kind.object("a", namespace, finalizers=["example.com/hold"]))
    api.delete(kind.crd())
    eventually(lambda: "create" not in api.call("GET", f"/apis/{kind.group}/v1")["resources"][0]["verbs"])
    wait(f"crd/{kind.name}", "--for=served", "--timeout=0", token=token).ends(1)
    wait(f"crd/{kind.name}", "--timeout=0").ends(1, "being deleted")


def rival_of(api, kind):
    crd = Kind("Rival", kind.group).crd()
    crd["spec"]["names"]["kind"] = kind.kind
    return api.create(crd)["metadata"]["name"]


def test_a_name_conflict_fails_only_once_it_has_lasted(api, wait):
    staying, leaving = Kind().install(api), Kind().install(api)
    failing, passing = (wait(f"crd/{rival_of(api, kind)}") for kind in (staying, leaving))
    passing.says("NamesAccepted is False").keeps_running(2)
    api.delete(leaving.crd())
    passing.ends(0)
    failing.ends(3, "is already in use")


def test_versions_and_fields_are_required_with_and_without_permission(api, namespace, wait):
    def schema(**fields):
        items = {"type": "array", "items": {"type": "object", "properties": fields}}
        return {"type": "object", "properties": {"spec": {"type": "object", "properties": {"parts": items}}}}

    kind = Kind(schema=schema(old=OPEN)).install(api)
    needs = {"crd": kind.name, "versions": ["v1", "v2"], "fields": ["spec.parts.old", "spec.parts[].new"]}
    running = [
        wait("--config", "-", **document(**needs)),
        wait("--config", "-", "--for=served", token=api.account(namespace)[1], **document(**needs)),
    ]
    for each in running:
        each.says("version v2 is not served (only v1); the schema of v1 lacks spec.parts.new")
    (version,) = Kind(schema=schema(old=OPEN, new=OPEN)).crd()["spec"]["versions"]
    api.patch(kind.crd(), {"spec": {"versions": [version, version | {"name": "v2", "storage": False}]}})
    for each in running:
        each.ends(0)


def test_admits_waits_for_the_webhook_and_stores_nothing(api, namespace, wait):
    kind = Kind().install(api)
    target = document(resource=kind.name, admits=kind.object("probe"))
    account, token = api.account(namespace)
    wait("--config", "-", "--timeout=0", token=token, **target).ends(4, "verbs: [create]")
    api.grant(namespace, account, [kind.rule(verbs=["create"])])
    with Webhook(api, kind) as webhook:
        running = wait("--config", "-", token=token, **target).says("failed calling webhook")
        webhook.mode = "deny"
        running.says("not today")
        wait("--config", "-", "--timeout=0", token=token, **target).ends(1, "not today")
        webhook.mode = "allow"
        running.ends(0)
        assert api.list(f"{kind.group}/v1", "Widget", namespace) == []
        api.create(kind.object("probe", namespace))
        wait("--config", "-", token=token, **target).ends(0, "the object exists")
