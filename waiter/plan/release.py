"""Helm's record of a release. It holds the release's values, so none of it is ever quoted."""

import base64
import json
import re
import zlib
from dataclasses import dataclass, replace

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, mapping, mappings, text
from waiter.base.parsing import MAX_BYTES, parse
from waiter.plan.manifests import FOR, SUFFIXES, is_hook, objects_in, target_for
from waiter.plan.model import Clue, Part, Target
from waiter.readiness.crd import Needs, served_versions
from waiter.resources.types import BUILT_IN_GROUPS, SECRET, defined_by, group_of, is_crd
from waiter.rules.checks import Goal

_APPLY = "helm show crds CHART | kubectl apply --server-side --force-conflicts -f -"


def record_name(release: str, revision: int) -> str:
    return f"sh.helm.release.v1.{release}.v{revision}"


@dataclass(frozen=True, repr=False)
class Record:
    _content: Json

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
        return cls(content)

    @property
    def namespace(self) -> str:
        return text(self._content, "namespace")

    def objects(self) -> list[Json]:
        with at("its manifest"):
            return _objects(text(self._content, "manifest"))

    def chart_files(self, folder: str) -> dict[str, bytes]:
        """The `files` or the `templates` of the chart itself. Helm keeps none of a subchart's."""
        try:
            return {
                text(file, "name"): base64.b64decode(text(file, "data"))
                for file in mappings(self._content, "chart", folder)
            }
        except ValueError:
            raise InputError("holds a damaged chart file") from None


def _objects(data: bytes | str) -> list[Json]:
    return list(objects_in([each for each in parse(data, repeated_keys=True) if each != {}]))


def from_release(record: Record, *, compare_crds: bool = False) -> Part:
    found = [(obj, "") for obj in record.objects() if not is_hook(obj)]
    for name, data in record.chart_files("files").items():
        if name.startswith("crds/") and name.lower().endswith(SUFFIXES):
            with at(name):
                found += [(obj, name) for obj in _objects(data)]
    targets, clues = [], []
    for obj, file in found:
        wanted = served_versions(obj) if is_crd(obj) else group_of(obj) not in BUILT_IN_GROUPS
        if (wanted or FOR in mapping(obj, "metadata", "annotations")) and (
            target := target_for(obj, compare_crds=compare_crds)
        ):
            targets.append(_of_release(target, record.namespace, file))
        if file and is_crd(obj):
            words = frozenset(word for each, _ in defined_by(obj) for word in (*each.spellings, each.group))
            why = f"its CRD is in the chart's {file}, which Helm passes over on an upgrade and under --skip-crds"
            clues.append(Clue(words, f"{why}. Apply it: {_APPLY}"))
    for name, data in record.chart_files("templates").items():
        if re.search(rb"""helm\.sh/hook["']?\s*:.*crd-install""", data):
            words = frozenset(re.findall(r"[a-z0-9][a-z0-9.-]*", data.decode(errors="replace").lower()))
            why = f"the chart's {name} makes its CRD with Helm 2's crd-install hook, which Helm 3 and 4 drop"
            clues.append(Clue(words, f"{why}. Move the CRD to crds/, or remove that annotation"))
    defined = tuple(each for obj, _ in found if is_crd(obj) for each, _ in defined_by(obj))
    return Part(tuple(targets), clues=tuple(clues), defined=defined, may_be_empty=True)


def _of_release(target: Target, namespace: str, file: str) -> Target:
    if target.is_crd:
        # Discovery can answer for a CRD, so a release needs no cluster-wide permission for its own.
        criteria = replace(target.criteria, goal=target.criteria.goal or Goal.parse(["served"]))
        if criteria.needs.only_warns:  # a warning is not worth the fetch of every schema
            criteria = replace(criteria, needs=Needs() if file else Needs(criteria.needs.versions))
        target = replace(target, criteria=criteria)
    elsewhere = target.namespace not in ("", namespace)
    setting = "add {resource} to waiter.release.resources, or its group to waiter.release.apiGroups"
    if elsewhere:
        setting = f"add {target.namespace} to waiter.release.namespaces and, if it is not there yet, {setting}"
    return replace(target, namespace=target.namespace or namespace, if_forbidden=f"With the chart, {setting}")
