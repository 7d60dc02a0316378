"""Helm's record of a release. It holds the release's values, so none of it is ever quoted.

A record of 1 MiB can unpack to 64. So it is kept packed, and its objects are parsed one at a time.
"""

import base64
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, integer, mapping, text, timestamp
from waiter.base.parsing import MAX_BYTES, parse
from waiter.helm import spans
from waiter.resources.builtin import CRD, SECRET
from waiter.resources.marks import POLICY
from waiter.resources.types import is_crd
from waiter.targets.manifests import helms_objects, objects_in

AT_WORK = ("pending-install", "pending-upgrade", "pending-rollback", "uninstalling")
_OURS, _SERVED_KINDS = "waiter/hook", "served-kinds"
_STOPPED_BY_A_PRE_HOOK = re.compile(r'\w+ "[^"]*" failed: (pre-upgrade hooks failed|failed pre-install)')
_QUOTED_DATA = re.compile(r"(?<=Secret)[^:]*+(:)|(&?(?:\w+\.)*\w*[{\[|]|(?<=value): )")
"""Where an error may go on to quote an object: after it has named a Secret, or at a value of any form."""
_NOT_A_PASS = re.compile(r'Rollback |(Upgrade|Release) "[^"]*" failed|Preparing upgrade|Initial install underway')


def is_kept(obj: Json) -> bool:
    """By an upgrade or a rollback, which go by the live object and take only this very word."""
    return text(obj, "metadata", "annotations", POLICY) == "keep"


def outlives_an_uninstall(obj: Json) -> bool:
    """An uninstall goes by the manifest, and passes over a policy of any value."""
    return POLICY in mapping(obj, "metadata", "annotations")


def without_data(error: str) -> str:
    """Helm's error for a refused write can hold the live object, which may be a Secret."""
    found = _QUOTED_DATA.search(error[:2000])
    return error[: found.start(found.lastindex or 0)].rstrip(' ":') + " ..." if found else error[:2000]


def record_name(release: str, revision: int) -> str:
    return f"sh.helm.release.v1.{release}.v{revision}"


class RecordedHook(NamedTuple):
    weight: int
    name: str
    kind: str
    events: frozenset[str]
    phase: str
    """Of its last run. A rollback copies that from the old revision."""
    started: float
    completed: float
    stage: str
    """Empty unless it is a part of a waiter hook."""

    @classmethod
    def parse(cls, written: Json) -> "RecordedHook":
        manifest = text(written, "manifest")
        events = written.get("events")
        stage = ""
        if _OURS in manifest:
            labels = mapping(next(iter(helms_objects(manifest)), None), "metadata", "labels")
            stage = text(labels, "app.kubernetes.io/component") if _OURS in labels else ""
        return cls(
            weight=integer(written, "weight") or 0,
            name=text(written, "name"),
            kind=text(written, "kind"),
            events=frozenset(map(text, events)) if isinstance(events, list) else frozenset(),
            phase=text(written, "last_run", "phase"),
            started=timestamp(written, "last_run", "started_at") or 0,
            completed=timestamp(written, "last_run", "completed_at") or 0,
            stage=stage,
        )


class Record:
    def __init__(self, stored: Json) -> None:
        """Open the Secret or ConfigMap that Helm keeps."""
        self.created = timestamp(stored, "metadata", "creationTimestamp")
        """By the cluster's clock. Helm makes the record before it changes anything."""
        self.labels = mapping(stored, "metadata", "labels")
        with _reading():
            self._packed = base64.b64decode(text(stored, "data", "release"))
            if stored["kind"] == SECRET.kind:
                self._packed = base64.b64decode(self._packed)
            content = self._unpacked()
            self._parts = spans.members(content, slice(0, len(content)))
            self._chart = spans.members(content, self._parts.get("chart"))
            head = {
                key: spans.value_at(content, self._parts.get(key)) for key in ("name", "namespace", "version", "info")
            }
            manifest = self._parts.get("manifest")
            if not text(head, "name") or (manifest and not content.startswith(b'"', manifest.start)):
                raise ValueError("not a record")
            self.chart_version = text(spans.value_at(content, self._chart.get("metadata")), "version")
        self.namespace = text(head, "namespace")
        self.revision = integer(head, "version") or 0
        self.status = text(head, "info", "status")
        self.description = without_data(text(head, "info", "description"))
        self.deployed = timestamp(head, "info", "last_deployed") or 0
        """When the revision began, by Helm's own clock, as the times of its hooks are."""

    @property
    def is_at_work(self) -> bool:
        return self.status in AT_WORK

    @property
    def has_passed(self) -> bool:
        """The status cannot tell. A rollback is not gated, and it marks a failed revision superseded."""
        return self.status in ("deployed", "superseded") and not _NOT_A_PASS.match(self.description)

    @property
    def may_have_been_applied(self) -> bool:
        return not _STOPPED_BY_A_PRE_HOOK.match(self.description)

    @cached_property
    def crds(self) -> dict[str, str]:
        """Those of the templates, by name and as JSON, which takes a tenth of the room."""
        return {text(obj, "metadata", "name"): json.dumps(obj) for obj in self.objects(CRD.kind) if is_crd(obj)}

    @cached_property
    def kinds_served_before(self) -> frozenset[str] | None:
        """As Kind.group, from when Helm rendered this revision. Only the waiter's first Job notes them."""
        for hook in self._listed(self._parts.get("hooks")):
            if _OURS in (manifest := text(hook, "manifest")) and _SERVED_KINDS in manifest:
                return frozenset(text(helms_objects(manifest)[0], "data", _SERVED_KINDS).split())
        return None

    def objects(self, containing: str = "") -> Iterator[Json]:
        """A document without that text is not parsed."""
        with at("its manifest"):
            for document in self._documents():
                if containing in document:
                    yield from helms_objects(document)

    def objects_to_uninstall(self, containing: str = "") -> Iterator[Json]:
        """Helm reads the policy of each document, so that of a List counts for its items, and their own does not."""
        with at("its manifest"):
            for document in (each for each in self._documents() if containing in each):
                for parsed in parse(document, repeated_keys=True):
                    if not outlives_an_uninstall(mapping(parsed)):
                        yield from objects_in([parsed])

    def _documents(self) -> Iterator[str]:
        if "manifest" not in self._parts:
            return
        with _reading():
            yield from spans.yaml_documents(self._unpacked(), self._parts["manifest"])

    def hooks(self) -> list[RecordedHook]:
        with at("its hooks"):
            return [RecordedHook.parse(each) for each in self._listed(self._parts.get("hooks"))]

    def hook_objects(self) -> Iterator[Json]:
        """Those that are not the waiter's own."""
        with at("its hooks"):
            for manifest in (text(each, "manifest") for each in self._listed(self._parts.get("hooks"))):
                if _OURS not in manifest:
                    yield from helms_objects(manifest)

    def chart_files(self, folder: str) -> Iterator[tuple[str, bytes]]:
        """The `files` or the `templates` of the chart itself. Helm keeps none of a subchart's."""
        with _reading():
            for file in self._listed(self._chart.get(folder)):
                yield text(file, "name"), base64.b64decode(text(file, "data"))

    def _listed(self, span: slice | None) -> Iterator[Json]:
        with _reading():
            content = self._unpacked()
            for each in spans.elements(content, span):
                yield mapping(spans.value_at(content, each))

    def _unpacked(self) -> spans.Text:
        if not self._packed.startswith(b"\x1f\x8b"):
            return self._packed
        content = bytearray()  # it grows in place, where joining the pieces would take twice the room
        with gzip.open(io.BytesIO(self._packed)) as file:
            while piece := file.read(2**20):
                content += piece
                if len(content) > MAX_BYTES:
                    raise InputError(f"unpacks to more than the limit of {MAX_BYTES // 2**20} MiB")
        return content


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, zlib.error, OSError, EOFError, RecursionError):
        raise InputError("is not a Helm release record, or is damaged") from None
