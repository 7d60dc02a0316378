"""Helm's record of a release. It holds the release's values, so none of it is ever quoted."""

import base64
import json
import re
import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, integer, mappings, text, timestamp
from waiter.base.parsing import MAX_BYTES
from waiter.plan.manifests import SUFFIXES, custom_hooks, helms_objects, is_gated, target_for
from waiter.plan.model import Clue, Part, Target
from waiter.readiness.crd import Needs
from waiter.readiness.criteria import Criteria
from waiter.resources.builtin import SECRET
from waiter.resources.types import defined_by, defined_in, is_crd
from waiter.rules.checks import Goal

_APPLY = "helm show crds CHART | kubectl apply --server-side --force-conflicts -f -"
AT_WORK = ("pending-install", "pending-upgrade", "pending-rollback", "uninstalling")
POLICY = "helm.sh/resource-policy"


def is_kept(obj: Json) -> bool:
    return text(obj, "metadata", "annotations", POLICY) == "keep"


def record_name(release: str, revision: int) -> str:
    return f"sh.helm.release.v1.{release}.v{revision}"


class FailedHook(NamedTuple):
    kind: str
    name: str
    stage: str
    said: str


@dataclass(frozen=True, repr=False)
class Record:
    _content: Json
    created: float | None = None
    """By the cluster's clock. Helm makes the record before it changes anything."""

    @classmethod
    def decode(cls, stored: Json) -> "Record":
        """Open the Secret or ConfigMap that Helm keeps."""
        try:
            data = base64.b64decode(text(stored, "data", "release"))
            if stored["kind"] == SECRET.kind:
                data = base64.b64decode(data)
            if data.startswith(b"\x1f\x8b"):
                data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1)
            if len(data) > MAX_BYTES:
                raise InputError(f"unpacks to more than the limit of {MAX_BYTES // 2**20} MiB")
            content = json.loads(data)
        except (ValueError, zlib.error, RecursionError):
            content = None
        if not text(content, "name") or not isinstance(content.get("manifest", ""), str):
            raise InputError("is not a Helm release record, or is damaged")
        return cls(content, timestamp(stored, "metadata", "creationTimestamp"))

    @property
    def namespace(self) -> str:
        return text(self._content, "namespace")

    @property
    def revision(self) -> int:
        return integer(self._content, "version") or 0

    @property
    def status(self) -> str:
        return text(self._content, "info", "status")

    @property
    def is_at_work(self) -> bool:
        return self.status in AT_WORK

    def hooks(self) -> dict[str, list[str]]:
        """The events of each hook, by name."""
        return {text(each, "name"): each.get("events") or [] for each in mappings(self._content, "hooks")}

    def failed_hook(self) -> FailedHook | None:
        """The part of a waiter hook that Helm marks as failed, as it does one that the server refused."""
        for hook in mappings(self._content, "hooks"):
            manifest = text(hook, "manifest")
            if "waiter/hook" in manifest and text(hook, "last_run", "phase") == "Failed":
                stage = text(helms_objects(manifest)[0], "metadata", "labels", "app.kubernetes.io/component")
                return FailedHook(
                    text(hook, "kind"), text(hook, "name"), stage, text(self._content, "info", "description")
                )
        return None

    def objects(self) -> list[Json]:
        with at("its manifest"):
            return helms_objects(text(self._content, "manifest"))

    def hook_objects(self) -> list[Json]:
        manifests = (text(each, "manifest") for each in mappings(self._content, "hooks"))
        with at("its hooks"):
            return [obj for each in manifests if "waiter/hook" not in each for obj in helms_objects(each)]

    def chart_files(self, folder: str) -> dict[str, bytes]:
        """The `files` or the `templates` of the chart itself. Helm keeps none of a subchart's."""
        try:
            return {
                text(file, "name"): base64.b64decode(text(file, "data"))
                for file in mappings(self._content, "chart", folder)
            }
        except ValueError:
            raise InputError("holds a damaged chart file") from None


def from_release(
    record: Record, *, compare_crds: bool = False, wants_it_gone: bool = False, workloads: bool = False
) -> Part:
    found = [(obj, "") for obj in record.objects()]
    for name, data in record.chart_files("files").items():
        if name.startswith("crds/") and name.lower().endswith(SUFFIXES):
            with at(name):
                found += [(obj, name) for obj in helms_objects(data)]
    targets, clues = [], []
    for obj, file in found:
        outlives_it = bool(file) or is_kept(obj)
        if (
            is_gated(obj, workloads=workloads)
            and not (wants_it_gone and outlives_it)
            and (target := target_for(obj, compare_crds=compare_crds))
        ):
            targets.append(of_release(target, record.namespace, file, wants_it_gone=wants_it_gone))
        if file and is_crd(obj):
            words = frozenset(word for each, _ in defined_by(obj) for word in (*each.spellings, each.group))
            why = f"its CRD is in the chart's {file}, which Helm passes over on an upgrade and under --skip-crds"
            clues.append(Clue(words, f"{why}. Apply it: {_APPLY}"))
    for name, data in record.chart_files("templates").items():
        if re.search(rb"""helm\.sh/hook["']?\s*:.*crd-install""", data):
            words = frozenset(re.findall(r"[a-z0-9][a-z0-9.-]*", data.decode(errors="replace").lower()))
            why = f"the chart's {name} makes its CRD with Helm 2's crd-install hook, which Helm 3 and 4 drop"
            clues.append(Clue(words, f"{why}. Move the CRD to crds/, or remove that annotation"))
    defined = defined_in(obj for obj, _ in found)
    failed = f"Helm marks revision {record.revision} as failed, so what is live may differ from what its record lists"
    warnings = (failed,) if record.status == "failed" else ()
    hooks = () if wants_it_gone else custom_hooks(record.hook_objects())
    return Part(tuple(targets), clues=tuple(clues), defined=defined, hooks=hooks, may_be_empty=True, warnings=warnings)


def of_release(target: Target, namespace: str, file: str = "", *, wants_it_gone: bool = False) -> Target:
    """`file` is for one that is in crds/."""
    criteria = target.criteria
    if wants_it_gone:  # an object's own rule is for when it is there
        criteria = Criteria(optional=criteria.optional)
    elif target.is_crd:
        # Discovery can answer for a CRD, so a release needs no cluster-wide permission for its own.
        criteria = replace(criteria, goal=criteria.goal or Goal.parse(["served"]))
        if criteria.needs.only_warns:  # a warning is not worth the fetch of every schema
            criteria = replace(criteria, needs=Needs() if file else Needs(criteria.needs.versions))
    place = target.namespace or namespace
    return replace(target, criteria=criteria, namespace=place, is_automatic=True, is_elsewhere=place != namespace)
