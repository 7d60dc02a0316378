"""Moves the objects of a CRD to its storage version, so that its other versions can be dropped."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from waiter.base.fields import Json, counted, listing, mapping, mappings, text
from waiter.base.timing import STORAGE_VERSION_SPREADS
from waiter.crds.change import has_webhook, served_as, storage_version, stored_versions, versions_by_name
from waiter.crds.stored import UnlistedError, path_name, stored_objects
from waiter.kube.client import MERGE, Client, Write, as_kind, path_of
from waiter.kube.collection import View
from waiter.kube.errors import ApiError
from waiter.kube.retry import Pauses
from waiter.readiness.writes import Writes
from waiter.resources.builtin import CRD
from waiter.resources.grants import Grant
from waiter.resources.model import Resource
from waiter.schemas.limits import Takes
from waiter.schemas.narrowing import narrowing
from waiter.schemas.plain import schema_of

MOST_NAMED = 3
_WRITERS, _BATCH, _TRIES = 8, 64, 5
_METADATA = as_kind("PartialObjectMetadata")


@dataclass
class Problems:
    """Each with the objects that have it."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, example: str) -> None:
        self.count += 1
        if len(self.examples) < MOST_NAMED:
            self.examples.append(example)

    def describe(self, verb: str) -> list[str]:
        return [f"{counted(self.count, 'object')} {verb}: {'; '.join(self.examples)}"] if self.count else []


class Migration:
    """Each step can be repeated, and stopped at any point: `storedVersions` is trimmed last."""

    def __init__(self, client: Client, crd: Json) -> None:
        self._client = client
        self._crd = crd
        self.name = text(crd, "metadata", "name")
        self.storage = storage_version(crd)
        self.old_versions = [each for each in stored_versions(crd) if each != self.storage]
        self.rewritten = 0

    def find_losses(self) -> list[str]:
        """What would not survive the move. Nothing is written."""
        losses = []
        for version in self.old_versions:
            lacking = self._fields_that_storage_lacks(version)
            resource = served_as(self._crd, version)
            if resource and (lacking or has_webhook(self._crd)):
                problems = self._for_each(stored_objects(self._client, resource), partial(self._round_trip, resource))
                losses += problems.describe(f"would lose data between {version} and {self.storage}")
            elif lacking and not has_webhook(self._crd):
                losses.append(f"{self.storage} lacks {listing(lacking, 5)} of {version}: serve {version} to check that")
        return losses

    def rewrite(self) -> list[str]:
        """Return what has kept it from ending."""
        resource = served_as(self._crd, self.storage)
        if not resource:
            raise UnlistedError(f"its storage version {self.storage} is not served")
        self._wait_for_every_server()
        self.rewritten = 0
        objects = stored_objects(self._client, resource, View.METADATA)
        due = (obj for obj in objects if self.old_versions or _has_old_entries(obj, resource.api_version))
        failures = self._for_each(due, partial(self._rewrite, resource), counts=True).describe("could not be rewritten")
        return failures or (self._trim_stored_versions() if self.old_versions else [])

    def _fields_that_storage_lacks(self, version: str) -> list[str]:
        versions = versions_by_name(self._crd)
        less = narrowing(schema_of(versions.get(version, {})), schema_of(versions[self.storage]))
        lacking = [loss.path for loss in less.lacks() if loss.takes in (Takes.FIELD, Takes.TYPE)]
        # A null that is no longer allowed is dropped too, and is no plain lack.
        return lacking or (["values"] if less and served_as(self._crd, version) else [])

    def _wait_for_every_server(self) -> None:
        """One that has not heard of the new storage version would write the old one again."""
        written = Writes.from_object(self._crd).spec
        offset = self._client.clock_offset
        age = time.monotonic() + offset - written if written and offset else 0
        if self.old_versions:
            time.sleep(min(max(STORAGE_VERSION_SPREADS - age, 0), STORAGE_VERSION_SPREADS))

    def _for_each(self, objects: Iterator[Json], act: Callable[[Json], str], *, counts: bool = False) -> Problems:
        problems = Problems()
        with ThreadPoolExecutor(_WRITERS) as pool:
            while batch := list(islice(objects, _BATCH)):
                for obj, problem in zip(batch, pool.map(act, batch), strict=True):
                    if problem:
                        problems.add(f"{path_name(obj)} ({problem})")
                    elif counts:
                        self.rewritten += 1
        return problems

    def _round_trip(self, resource: Resource, obj: Json) -> str:
        """A dry run takes the object to the storage version and back, through the webhook if there is one."""

        def compare(current: Json) -> str:
            back = self._patch(resource, current, {}, dry_run=True)
            lost = _paths_lost({key: value for key, value in current.items() if key != "metadata"}, back, "")
            return listing(list(dict.fromkeys(lost)), 5)

        return self._with_retries(resource, obj, compare)

    def _rewrite(self, resource: Resource, obj: Json) -> str:
        def write(current: Json) -> str:
            metadata = {}
            if _has_old_entries(current, resource.api_version):
                entries = mappings(current, "metadata", "managedFields")
                metadata["managedFields"] = in_one_version(entries, resource.api_version)
            self._patch(resource, current, metadata, dry_run=False)
            return ""

        return self._with_retries(resource, obj, write)

    def _patch(self, resource: Resource, obj: Json, metadata: Json, *, dry_run: bool) -> Json:
        """It sends none of the object's content. The server stores the whole of it anew even so."""
        namespace = text(obj, "metadata", "namespace")
        name = text(obj, "metadata", "name")
        patch = {"metadata": metadata | {"resourceVersion": obj["metadata"]["resourceVersion"]}}
        return self._client.request(
            path_of(resource, namespace, name),
            {"dryRun": "All" if dry_run else ""},
            accept="application/json" if dry_run else _METADATA,
            grant=Grant(resource, ("get", "list", "patch")),
            write=Write(patch, "PATCH", MERGE),
        )

    def _with_retries(self, resource: Resource, listed: Json, act: Callable[[Json], str]) -> str:
        """After a conflict or a lost answer, it reads the object again. One that has gone needs nothing."""
        pauses = Pauses()
        problem = ""
        namespace = text(listed, "metadata", "namespace")
        name = text(listed, "metadata", "name")
        for attempt in range(_TRIES):
            try:
                current = self._client.find(resource, namespace, name) if attempt else listed
                return act(current) if current else ""
            except ApiError as error:
                if error.is_rejection:
                    return str(error)
                is_an_outage = error.status in (0, 429) and attempt == _TRIES - 1
                if error.refused or is_an_outage:
                    raise
                problem = str(error)
                time.sleep(pauses.next(error.retry_after))
        return problem

    def _trim_stored_versions(self) -> list[str]:
        live = self._client.find(CRD, "", self.name) or {}
        if mapping(live, "metadata").get("generation") != self._crd["metadata"]["generation"]:
            return ["the CRD has changed meanwhile"]
        patch = {
            "metadata": {"resourceVersion": live["metadata"]["resourceVersion"]},
            "status": {"storedVersions": [self.storage]},
        }
        grant = Grant(CRD._replace(plural=f"{CRD.plural}/status"), ("patch",), name=self.name)
        self._client.request(path_of(CRD, "", self.name) + "/status", grant=grant, write=Write(patch, "PATCH", MERGE))
        return []


def _has_old_entries(obj: Json, api_version: str) -> bool:
    return any(each.get("apiVersion") != api_version for each in mappings(obj, "metadata", "managedFields"))


def in_one_version(entries: Iterable[Json], api_version: str) -> list[Json]:
    """Once a version is dropped, an entry of managedFields in it fails every server-side apply to the object."""
    merged: dict[tuple[str, ...], Json] = {}
    for entry in sorted(entries, key=lambda each: text(each, "time")):
        key = text(entry, "manager"), text(entry, "operation"), text(entry, "subresource")
        fields = _union(mapping(merged.get(key), "fieldsV1"), mapping(entry, "fieldsV1"))
        merged[key] = entry | {"apiVersion": api_version, "fieldsV1": fields}
    return list(merged.values())


def _union(one: Json, other: Json) -> Json:
    return {name: _union(mapping(one, name), mapping(other, name)) for name in one | other}


def _paths_lost(before: object, after: object, path: str) -> Iterator[str]:
    """What `before` holds and `after` does not. Additions, such as defaults, do not count."""
    if isinstance(before, dict) and isinstance(after, dict):
        for name, inner in before.items():
            place = f"{path}.{name}" if path else name
            yield from _paths_lost(inner, after[name], place) if name in after else [place]
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for item, other in zip(before, after, strict=True):
            yield from _paths_lost(item, other, f"{path}[]")
    elif before != after:
        yield path
