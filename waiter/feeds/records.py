"""Where Helm keeps a release's records: in Secrets, or in ConfigMaps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, integer, text
from waiter.engine.model import Subject
from waiter.kube.client import JSON, Client, as_kind
from waiter.kube.collection import Collection, View
from waiter.kube.errors import ApiError
from waiter.plan.release import Record, record_name
from waiter.resources.builtin import CONFIG_MAP, SECRET
from waiter.resources.grants import GET, LIST, Grant
from waiter.resources.model import Resource

T = TypeVar("T")
ELSEWHERE = "If Helm keeps its records in another namespace, set waiter.storageNamespace or --storage-namespace"
LOOK_AHEAD = 200
"""How many revisions after the one that a hook was rendered for can be the one that it runs for."""
PRUNED = ". On a rollback, Helm may have pruned it, and only a chart of version 0.2 or later looks for the new one"
_AT_WORK = ("pending-install", "pending-upgrade", "pending-rollback", "uninstalling")
_INSTALL_OR_UPGRADE = {"pre-install", "post-install", "pre-upgrade", "post-upgrade"}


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

    def grants(self, revision: int | None, *, at_work: bool) -> Iterator[Grant]:
        storage = self.storage or SECRET
        for later in range(revision + 1, revision + LOOK_AHEAD + 1) if revision and at_work else ():
            yield Grant(storage, GET, self.namespace, record_name(self.release, later))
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

    def at_work(self, rendered: int, hook: str) -> Record | None:
        """The record that Helm is working on, for a hook that was rendered as that revision.

        An install over a kept history renders as 1, and a rollback runs the hooks of the old revision. The record at
        work is always the last one. Records cannot be listed, since that would open every Secret.
        """
        last, status, saw_the_end = 0, "", False
        try:
            for revision in range(rendered, rendered + LOOK_AHEAD + 1):
                if found := self.status(revision):
                    last, status, saw_the_end = revision, found, False
                elif status in _AT_WORK:
                    break
                else:  # pruning leaves a gap after the deployed record
                    saw_the_end = True
        except ApiError as error:
            if error.status != 403 or revision == rendered:
                raise
        record = self.open(last) if last else None
        if not record or status in (*_AT_WORK, "deployed") or (saw_the_end and status == "failed"):
            return record
        if last == rendered and not set(record.hooks().get(hook, ())) <= _INSTALL_OR_UPGRADE:
            return record  # this can be a rollback to it, which has the same manifest
        raise InputError(
            f"cannot tell which revision of {self.release} Helm is working on: the last record that this hook may read "
            f"is {last}, which is {status}. "
            "After `helm uninstall --keep-history`, uninstall once more without that flag"
        )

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
