"""The CRDs that an upgrade is about to delete, and with them every object of their kinds."""

import shlex
from collections.abc import Collection

from waiter.base.errors import InputError
from waiter.base.fields import Json, text
from waiter.engine.model import Feed, Reading, Sighting, Subject
from waiter.engine.session import FinalError
from waiter.helm.record import AT_WORK, POLICY, Record, is_kept, record_name
from waiter.helm.records import Records
from waiter.kube.client import as_kind
from waiter.resources.builtin import CRD
from waiter.resources.types import is_crd
from waiter.rules.verdict import Field, Rule, State, Verdict


def _crds(record: Record) -> dict[str, Json]:
    return {
        text(obj, "metadata", "name"): {"metadata": obj["metadata"]} for obj in record.objects(CRD.kind) if is_crd(obj)
    }


class GuardFeed(Feed):
    def __init__(self, records: Records, revision: int, allowed: Collection[str]) -> None:
        self._records, self._revision, self._allowed = records, revision, allowed
        self.subjects = [records.subject(revision)]
        self.unkept: list[str] = []
        """The new revision's templated CRDs that a rollback or an uninstall would delete."""

    def read(self, since: float) -> Reading:
        try:
            self._require_an_upgrade()
            coming = _crds(self._open(self._revision))
            self.unkept = [name for name, crd in coming.items() if not is_kept(crd)]
            previous = self._previous()
            dropped = [name for name in _crds(self._open(previous)) if name not in coming] if previous else []
        except InputError as error:
            return self._cannot_tell(str(error), self._records.where_else)
        except FinalError as error:
            return self._cannot_tell(error.verdict.reason, error.verdict.hint)
        if not dropped:
            return Reading([Sighting(self.subjects[0], Verdict(State.READY, "no CRD leaves the release", Rule.GUARD))])
        excuses = {name: self._excuse(name) for name in dropped}
        doomed = shlex.join(name for name, excuse in excuses.items() if not excuse)
        refusal = Verdict(
            State.FAILED,
            "this upgrade would delete it and every object of its kind: "
            f"it is in revision {previous}, and not in {self._revision}",
            Rule.GUARD,
            (Field(f"metadata.annotations[{POLICY}]"),),
            hint="to delete on purpose, use waiter.guard.allowDelete or --allow-delete. To keep, upgrade again after: "
            f"kubectl annotate crd {doomed} {POLICY}=keep --overwrite",
        )
        verdicts = {
            name: Verdict(State.READY, excuse, Rule.GUARD) if excuse else refusal for name, excuse in excuses.items()
        }
        return Reading(
            [
                Sighting(Subject(CRD.api_version, CRD.kind, "", name), verdict, name)
                for name, verdict in verdicts.items()
            ]
        )

    def _cannot_tell(self, why: str, hint: str) -> Reading:
        reason = f"cannot tell whether this upgrade deletes a CRD: {why}"
        return Reading([Sighting(self.subjects[0], Verdict(State.FAILED, reason, Rule.GUARD, hint=hint))])

    def _require_an_upgrade(self) -> None:
        """Run by hand, the guard takes any revision."""
        if self._records.hook.name:
            self._records.require_helm()
            status = self._records.status(self._revision)
            if status not in AT_WORK:
                raise self._records.not_at_work(self._revision, status)

    def _open(self, revision: int) -> Record:
        if record := self._records.open(revision):
            return record
        raise InputError(
            f"there is no record {record_name(self._records.release, revision)} in namespace {self._records.namespace}"
        )

    def _previous(self) -> int:
        """The revision that Helm compares with: the last deployed one or, if none ever was, the last one."""
        earlier = range(self._revision - 1, 0, -1)
        return next((each for each in earlier if self._records.status(each) == "deployed"), self._revision - 1)

    def _excuse(self, name: str) -> str:
        if name in self._allowed:
            return "it will be deleted, as allowed"
        live = self._records.client.find(CRD, "", name, accept=as_kind("PartialObjectMetadata"))
        if live is None:
            return "it leaves the release, and is already gone"
        return "it leaves the release, and is marked to be kept" if is_kept(live) else ""
