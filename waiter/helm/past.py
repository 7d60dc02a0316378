"""For `preexisting`: when a release began, and which objects it has changed."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from waiter.base.fields import Json, mapping, text
from waiter.helm.record import Record
from waiter.resources.types import group_of

Key = tuple[str, str, str, str]
"""An object's group, kind, namespace and name."""


class Edit(Enum):
    RELABELLED = auto()  # as by each new version of a chart
    CHANGED = auto()


@dataclass(frozen=True)
class Past:
    """With the defaults, nothing came before the release."""

    began: float = -math.inf
    """By the cluster's clock."""
    edits: Mapping[Key, Edit] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @classmethod
    def unknown(cls, why: str) -> "Past":
        return cls(warnings=(f"`preexisting: warn` cannot tell what came before, so all is waited for: {why}",))

    @classmethod
    def between(cls, good: Record, current: Record, began: float | None) -> "Past":
        before, edits = _by_key(good), {}
        for key, digests in _by_key(current).items():
            if before.get(key) != digests:
                is_alike = key in before and before[key].unlabelled == digests.unlabelled
                edits[key] = Edit.RELABELLED if is_alike else Edit.CHANGED
        return cls(began or -math.inf, edits)

    def has_left_alone(self, key: Key, written: float | None) -> bool:
        """`written` is when the live spec was last written, which a new label moves too."""
        group, kind, namespace, name = key
        # A manifest does not show its scope, so a cluster-scoped object may be filed under any namespace.
        edit = self.edits.get(key) if namespace else self._of_cluster_scoped(group, kind, name)
        if edit:
            return edit is Edit.RELABELLED
        return written is not None and written < self.began

    def _of_cluster_scoped(self, group: str, kind: str, name: str) -> Edit | None:
        return next((edit for key, edit in self.edits.items() if (key[0], key[1], key[3]) == (group, kind, name)), None)


class _Digests(NamedTuple):
    whole: bytes
    unlabelled: bytes


def _by_key(record: Record) -> dict[Key, _Digests]:
    found = {}
    for obj in record.objects():
        metadata = mapping(obj, "metadata")
        key = group_of(obj), obj["kind"], text(metadata, "namespace") or record.namespace, text(metadata, "name")
        found[key] = _Digests(_digest(obj), _digest(obj | {"metadata": metadata | {"labels": None}}))
    return found


def _digest(obj: Json) -> bytes:
    return hashlib.sha256(json.dumps(obj, sort_keys=True).encode()).digest()
