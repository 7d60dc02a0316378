"""What to send for a CRD, so that what others have put there stays."""

import base64
import copy
from contextlib import suppress

from waiter.base.fields import Json, mapping, mappings, text
from waiter.kube.client import Client, Write, path_of
from waiter.resources.builtin import CRD
from waiter.resources.grants import Grant

MANAGER = "waiter"
_APPLY_CHARTS = (MANAGER, "helm", "kubectl", "terraform-", "pulumi-", "argocd-", "kustomize-", "before-first-apply")
"""How the field managers start whose fields came from a chart, and so are ours to replace."""
_CLIENT = ("f:webhook", "f:clientConfig")


def to_send(given: Json, live: Json | None) -> Json:
    metadata: Json = {key: mapping(given, "metadata", key) for key in ("labels", "annotations")}
    # The version is a lock. No CRD has the version 1, so with that the request can only create.
    lock = text(live, "metadata", "resourceVersion") or "1"
    spec = {key: value for key, value in mapping(given, "spec").items() if key != "conversion"}
    if conversion := _conversion(copy.deepcopy(mapping(given, "spec", "conversion")), live or {}):
        spec["conversion"] = conversion
    metadata |= {"name": given["metadata"]["name"], "resourceVersion": lock}
    return {"apiVersion": given["apiVersion"], "kind": CRD.kind, "metadata": metadata, "spec": spec}


def send(client: Client, crd: Json, *, dry_run: bool) -> Json:
    """It must force, since `spec.versions` has one owner for all of it."""
    name = crd["metadata"]["name"]
    return client.request(
        path_of(CRD, "", name),
        {"fieldManager": MANAGER, "force": "true", "dryRun": "All" if dry_run else ""},
        grant=Grant(CRD, ("get", "patch", "create"), name=name),
        write=Write(crd, "PATCH", "application/apply-patch+yaml"),
    )


def _conversion(ours: Json, live: Json) -> Json:
    theirs = copy.deepcopy(mapping(live, "spec", "conversion"))
    has_a_webhook = theirs.get("strategy") == "Webhook"
    is_injected = _is_anothers(live, *_CLIENT, "f:caBundle")
    is_set_up_by_another = _is_anothers(live, "f:strategy") or _is_anothers(live, *_CLIENT, "f:service")
    if has_a_webhook and (is_set_up_by_another or (not ours and is_injected)):
        ours = theirs
    client = mapping(ours, "webhook", "clientConfig")
    bundles = client.pop("caBundle", None), text(live, "spec", "conversion", "webhook", "clientConfig", "caBundle")
    # An injector keeps its bundle only while we leave the field out.
    if client and not is_injected and (bundle := next(filter(_is_a_certificate, bundles), None)):
        client["caBundle"] = bundle
    return ours


def _is_anothers(live: Json, *field: str) -> bool:
    for entry in mappings(live, "metadata", "managedFields"):
        owns_it = field[-1] in mapping(entry, "fieldsV1", "f:spec", "f:conversion", *field[:-1])
        manager = text(entry, "manager")
        if owns_it and (manager == "kubectl-patch" or not manager.startswith(_APPLY_CHARTS)):  # a Job injects with that
            return True
    return False


def _is_a_certificate(bundle: object) -> bool:
    """And not a placeholder, such as Cg==."""
    with suppress(ValueError):
        return b"-----BEGIN CERTIFICATE-----" in base64.b64decode(text(bundle))
    return False
