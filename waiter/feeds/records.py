"""Where Helm keeps a release's records: in Secrets, or in ConfigMaps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from waiter.base.errors import at
from waiter.base.fields import Json, integer, text
from waiter.engine.model import Subject
from waiter.kube.client import JSON, Client, as_kind
from waiter.kube.collection import Collection, View
from waiter.kube.errors import ApiError
from waiter.plan.release import Record, record_name
from waiter.resources.grants import GET, LIST, Grant
from waiter.resources.types import CONFIG_MAP, SECRET, Resource

T = TypeVar("T")
ELSEWHERE = "If Helm keeps its records in another namespace, set waiter.storageNamespace or --storage-namespace"


@dataclass
class Records:
    client: Client
    namespace: str
    release: str
    storage: Resource | None = None
    """Known once a record has been found."""

    def subject(self, revision: int | None) -> Subject:
        name = record_name(self.release, revision) if revision else self.release
        return Subject("v1", "Helm release record", self.namespace, name)

    def grants(self, revision: int | None) -> Iterator[Grant]:
        storage = self.storage or SECRET
        yield Grant(storage, GET, self.namespace, record_name(self.release, revision) if revision else "")
        if not revision:
            yield Grant(storage, LIST, self.namespace)

    def open(self, revision: int | None) -> Record | None:
        """That revision, or the latest."""
        revision = revision or self._in_any_storage(self._latest)
        if not revision or not (stored := self._find(revision, JSON)):
            return None
        with at(f"{stored['kind']} {self.namespace}/{record_name(self.release, revision)}"):
            return Record.decode(stored)

    def status(self, revision: int) -> str | None:
        """None for a record that Helm has pruned."""
        stored = self._find(revision, as_kind("PartialObjectMetadata"))
        return text(stored, "metadata", "labels", "status") if stored else None

    def _find(self, revision: int, accept: str) -> Json | None:
        name = record_name(self.release, revision)
        return self._in_any_storage(lambda storage: self.client.find(storage, self.namespace, name, accept=accept))

    def _latest(self, storage: Resource) -> int | None:
        selector = f"owner=helm,name={self.release}"
        listed = Collection(
            self.client, storage, self.namespace, selector=selector, view=View.METADATA, verbs=LIST
        ).list()
        return max((integer(item.obj, "metadata", "labels", "version") or 0 for item in listed), default=None)

    def _in_any_storage(self, look: Callable[[Resource], T | None]) -> T | None:
        """An account needs leave to read only the storage that is in use."""
        refusals = []
        for storage in [self.storage] if self.storage else [SECRET, CONFIG_MAP]:
            try:
                if found := look(storage):
                    self.storage = storage
                    return found
            except ApiError as error:
                if error.status != 403:
                    raise
                error.advice = ELSEWHERE
                refusals.append((storage, error))
        if refusals and refusals[0][0] is (self.storage or SECRET):
            raise refusals[0][1]
        return None
