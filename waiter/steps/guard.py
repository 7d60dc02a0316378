"""Refuses an upgrade that is about to delete a CRD with all its objects, or to change one so as to harm them."""

import json
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from waiter.base.errors import InputError
from waiter.base.fields import Json, listing, mapping, text
from waiter.crds import stored
from waiter.crds.change import Change
from waiter.engine.model import End, Outcome, Sighting, Subject
from waiter.engine.session import FinalError
from waiter.helm.deployed import used_by
from waiter.helm.record import AT_WORK, Record, is_kept, record_name
from waiter.helm.records import Records
from waiter.kube.errors import ApiError
from waiter.resources.builtin import CRD
from waiter.resources.marks import POLICY
from waiter.resources.types import is_crd
from waiter.rules.verdict import Field, Rule, State, Verdict
from waiter.steps.model import Context, Step

Crds = dict[str, str]
"""By name, as JSON, which takes a tenth of the room."""


@dataclass
class Guard(Step):
    timeout: float
    allowed: Collection[str] = ()
    is_strict: bool = True
    """It must be able to read the records and the live CRDs. Otherwise it goes by what it may read."""
    may_lose: Collection[str] = ()
    protects_data = True

    def take(self, context: Context) -> Outcome:
        records = context.reader().records
        context.open_channels("checking that this upgrade deletes no CRD")
        outcome = context.session.fetch(records.subject(records.revision), partial(self._look, records))
        context.reporter.changed(outcome.lines)
        return outcome

    def _look(self, records: Records) -> Outcome:
        try:
            return self._compare(records)
        except InputError as error:
            return self._cannot_tell(records, str(error), records.where_else)
        except FinalError as error:
            return self._cannot_tell(records, error.verdict.reason, error.verdict.hint)
        except ApiError as error:
            if error.status != 403 or self.is_strict:
                raise
            return self._cannot_tell(records, "Helm's records may not be read", records.where_else)

    def _cannot_tell(self, records: Records, why: str, hint: str) -> Outcome:
        reason = f"cannot tell whether this upgrade deletes a CRD: {why}"
        if not self.is_strict:
            return Outcome(End.READY, [], warnings=(reason if records.hook.not_helm else f"{reason}. {hint}",))
        refusal = Verdict(State.FAILED, reason, Rule.GUARD, hint=hint)
        return Outcome(End.FAILED, [Sighting(records.subject(records.revision), refusal)])

    def _compare(self, records: Records) -> Outcome:
        revision = records.revision or 0
        if records.hook.name:  # run by hand, the guard takes any revision
            records.require_helm()
            if revision == 1:
                return Outcome(End.READY, [])
            if (status := records.status(revision)) not in AT_WORK:
                raise records.not_at_work(revision, status)
        coming, previous = _crds(_open(records, revision)), records.deployed_before(revision)
        present = _crds(_open(records, previous)) if previous else {}
        leaving = {name: json.loads(crd) for name, crd in present.items() if name not in coming}
        lines = list(self._of_leaving(records, leaving, f"it is in revision {previous}, and not in {revision}"))
        warnings = list(_of_unkept(coming))
        for name in (each for each in coming if coming[each] != present.get(each) and each not in self.may_lose):
            recorded = json.loads(present[name]) if name in present else None
            lines += self._of_changing(records, json.loads(coming[name]), recorded, warnings)
        if not lines:
            lines = [Sighting(records.subject(revision), Verdict(State.READY, "no CRD leaves the release", Rule.GUARD))]
        end = End.FAILED if any(line.verdict.state is State.FAILED for line in lines) else End.READY
        return Outcome(end, lines, warnings=tuple(warnings))

    def _of_leaving(self, records: Records, leaving: dict[str, Json], why: str) -> Iterator[Sighting]:
        live = {
            name: self._live(records, name, recorded) for name, recorded in leaving.items() if name not in self.allowed
        }
        doomed = [name for name, crd in live.items() if crd and not is_kept(crd)]
        keep = shlex.join(["kubectl", "annotate", "crd", *doomed, f"{POLICY}=keep", "--overwrite"])
        sees_it = all(live[name] is not leaving[name] for name in doomed)
        again = "upgrade again" if sees_it else "upgrade with waiter.guard.enabled=true, which lets the guard see that,"
        hint = f"to delete on purpose, use waiter.guard.allowDelete or --allow-delete. To keep, {again} after: {keep}"
        for name in leaving:
            if name in doomed:
                reason = f"this upgrade would delete it and every object of its kind: {why}"
                verdict = Verdict(
                    State.FAILED, reason, Rule.GUARD, (Field(f"metadata.annotations[{POLICY}]"),), hint=hint
                )
            elif name in self.allowed:
                verdict = Verdict(State.READY, "it will be deleted, as allowed", Rule.GUARD)
            else:
                fate = "marked to be kept" if live[name] else "already gone"
                verdict = Verdict(State.READY, f"it leaves the release, and is {fate}", Rule.GUARD)
            yield Sighting(Subject(CRD.api_version, CRD.kind, "", name), verdict)

    def _of_changing(self, records: Records, new: Json, recorded: Json | None, warnings: list[str]) -> list[Sighting]:
        name = text(new, "metadata", "name")
        if not (live := self._live(records, name, recorded)):
            return []
        change = Change(live, new)
        if live is not recorded:
            refusals = stored.refusals(change, records.client, partial(used_by, records))
        else:
            used = used_by(records, None) if change.versions_lost else set()
            refusals = list(change.refusals(stored.versions_among(used, change)))
            if not refusals and change.takes_something_away:
                warnings.append(
                    f"{name} changes ({change.in_words()}). With waiter.guard.enabled=true, its objects are checked"
                )
        hint = "to change it even so, use waiter.crds.allowLoss or --allow-loss"
        verdict = Verdict(State.FAILED, "; ".join(refusals), Rule.GUARD, hint=hint)
        return [Sighting(Subject(CRD.api_version, CRD.kind, "", name), verdict)] if refusals else []

    def _live(self, records: Records, name: str, recorded: Json | None) -> Json | None:
        """Where it may not be read, what Helm last applied stands in for it."""
        try:
            return records.client.find(CRD, "", name)
        except ApiError as error:
            if error.status != 403 or self.is_strict:
                raise
            return recorded


def _open(records: Records, revision: int) -> Record:
    if record := records.open(revision):
        return record
    raise InputError(f"there is no record {record_name(records.release, revision)} in namespace {records.namespace}")


def _crds(record: Record) -> Crds:
    return {text(obj, "metadata", "name"): json.dumps(obj) for obj in record.objects(CRD.kind) if is_crd(obj)}


def _of_unkept(coming: Crds) -> Iterator[str]:
    if unkept := [name for name, crd in coming.items() if not is_kept(mapping(json.loads(crd)))]:
        yield (
            f"not kept: CustomResourceDefinition {listing(unkept, 10)}: a rollback or an uninstall can delete it "
            f"with all its objects; add `{POLICY}: keep` to its template"
        )
