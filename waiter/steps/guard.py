"""Refuses an upgrade that would delete a templated CRD with all its objects, or to change one so as to harm them."""

import json
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from waiter.base.errors import InputError
from waiter.base.fields import Json, listing
from waiter.crds.change import CrdChange, storage_version, versions_by_name
from waiter.crds.checks import refusals_by_manifests, refusals_by_objects
from waiter.engine.model import End, Observation, Outcome, Subject
from waiter.engine.session import FinalError
from waiter.helm.deployed import used_by
from waiter.helm.history import ReleaseHistory
from waiter.helm.record import Record, is_kept, record_name
from waiter.helm.records import Records
from waiter.kube.errors import ApiError
from waiter.resources.builtin import CRD
from waiter.resources.marks import POLICY
from waiter.rules.verdict import Field, Rule, State, Verdict
from waiter.steps.model import Context, Step

_ALLOW_LOSS = "to change it even so, use waiter.crds.allowLoss or --allow-loss"
_BOTH_CURES = (
    "only Helm's records were compared. Set waiter.guard.enabled=true to go by the live CRD and its objects, "
    "which refuses only what they rely on. To change it unchecked, set waiter.crds.allowLoss={{{}}}"
)


@dataclass
class Guard(Step):
    timeout: float
    allowed: Collection[str] = ()
    is_strict: bool = True
    """It must be able to read the records and the live CRDs. Otherwise it goes by what it may read."""
    may_lose: Collection[str] = ()
    protects_data = True

    def take(self, context: Context) -> Outcome:
        reader = context.reader()
        history = reader.history if context.hook.name else None
        context.open_channels("checking that this upgrade deletes no CRD")
        subject = reader.records.subject(reader.records.revision)
        outcome = context.session.fetch(subject, partial(self._look, reader.records, history))
        context.reporter.changed(outcome.lines)
        return outcome

    def _look(self, records: Records, history: ReleaseHistory | None) -> Outcome:
        try:
            if not history and records.hook.name and records.revision == 1:
                records.require_helm()
                return Outcome(End.READY, [])  # an install has nothing to lose
            return _CrdComparison(self, records, history or _read_history(records)).outcome()
        except InputError as error:
            return self._cannot_tell(records, str(error), records.where_else)
        except FinalError as error:
            return self._cannot_tell(records, error.verdict.reason, error.verdict.hint)
        except ApiError as error:
            if not error.is_forbidden or self.is_strict:
                raise
            return self._cannot_tell(records, "Helm's records may not be read", records.where_else)

    def _cannot_tell(self, records: Records, why: str, hint: str) -> Outcome:
        reason = f"cannot tell whether this upgrade deletes a CRD: {why}"
        if not self.is_strict:
            return Outcome(End.READY, [], warnings=(reason if records.hook.not_helm else f"{reason}. {hint}",))
        refusal = Verdict(State.FAILED, reason, Rule.GUARD, hint=hint)
        return Outcome(End.FAILED, [Observation(records.subject(records.revision), refusal)])


def _read_history(records: Records) -> ReleaseHistory:
    if not (record := records.current()):
        name = record_name(records.release, records.revision or 0)
        raise InputError(f"there is no record {name} in namespace {records.namespace}")
    return ReleaseHistory(records, record)


@dataclass
class _CrdComparison:
    guard: Guard
    records: Records
    history: ReleaseHistory
    _lines: list[Observation] = field(default_factory=list)
    _warnings: list[str] = field(default_factory=list)
    _prevents_a_loss: bool = False

    def __post_init__(self) -> None:
        self._kinds_in_use = cache(partial(used_by, self.records))

    def outcome(self) -> Outcome:
        current = self.history.current
        base = self.history.base
        self._warnings += _warn_of_unkept_crds(current)
        if base:
            copies, has_a_gap = self._copies_that_may_be_live(base)
            self._check_removed_crds(base, copies, has_a_gap=has_a_gap)
            for name, new in current.crds.items():
                if copies.get(name) != [new] and name not in self.guard.may_lose:
                    self._check_changed_crd(name, json.loads(new), copies.get(name, []))
        if base and not self._lines:
            self._say(
                self.records.subject(current.revision), Verdict(State.READY, "no CRD leaves the release", Rule.GUARD)
            )
        end = End.FAILED if any(line.verdict.state is State.FAILED for line in self._lines) else End.READY
        return Outcome(end, self._lines, warnings=tuple(self._warnings), prevents_a_loss=self._prevents_a_loss)

    def _say(self, about: Subject | str, verdict: Verdict) -> None:
        subject = Subject(CRD.api_version, CRD.kind, "", about) if isinstance(about, str) else about
        self._lines.append(Observation(subject, verdict))

    def _copies_that_may_be_live(self, base: Record) -> tuple[dict[str, list[str]], bool]:
        """By name, with whether Helm has pruned a record. A failed revision may have been applied in part."""
        copies = {name: [crd] for name, crd in base.crds.items()}
        has_a_gap = False
        for attempt in self.history.attempts():
            has_a_gap |= attempt is None
            if attempt and attempt.may_have_been_applied:
                for name, crd in attempt.crds.items():
                    if crd not in copies.setdefault(name, []):
                        copies[name].append(crd)
        return copies, has_a_gap

    def _read_live(self, name: str) -> tuple[bool, Json | None]:
        """Return whether the CRD may be read, and the CRD if it exists."""
        try:
            return True, self.records.client.find(CRD, "", name)
        except ApiError as error:
            if not error.is_forbidden or self.guard.is_strict:
                raise
            return False, None

    def _check_removed_crds(self, base: Record, copies: dict[str, list[str]], *, has_a_gap: bool) -> None:
        doomed = []
        sees_them = True
        for name in (each for each in base.crds if each not in self.history.current.crds):
            if name in self.guard.allowed:
                self._say(name, Verdict(State.READY, "it will be deleted, as allowed", Rule.GUARD))
                continue
            may_read, live = self._read_live(name)
            sees_them &= may_read
            kept_by_the_records = not has_a_gap and all(is_kept(json.loads(each)) for each in copies[name])
            if may_read and not live:
                self._say(name, Verdict(State.READY, "it leaves the release, and is already gone", Rule.GUARD))
            elif is_kept(live) if live else kept_by_the_records:
                self._say(name, Verdict(State.READY, "it leaves the release, and is marked to be kept", Rule.GUARD))
            else:
                doomed.append(name)
        keep = shlex.join(["kubectl", "annotate", "crd", *doomed, f"{POLICY}=keep", "--overwrite"])
        again = (
            "upgrade again" if sees_them else "upgrade with waiter.guard.enabled=true, which lets the guard see that,"
        )
        hint = f"to delete on purpose, use waiter.guard.allowDelete or --allow-delete. To keep, {again} after: {keep}"
        reason = (
            "this upgrade would delete it and every object of its kind: "
            f"it is in revision {base.revision}, and not in {self.history.current.revision}. "
            f"Only a live {POLICY} of exactly `keep` saves it"
        )
        for name in doomed:
            self._prevents_a_loss = True
            self._say(
                name, Verdict(State.FAILED, reason, Rule.GUARD, (Field(f"metadata.annotations[{POLICY}]"),), hint=hint)
            )

    def _check_changed_crd(self, name: str, new: Json, copies: list[str]) -> None:
        may_read, live = self._read_live(name)
        if may_read:
            changes = [CrdChange(live, new)] if live else []
            refusals = [
                said for each in changes for said in refusals_by_objects(each, self._kinds_in_use, self.records.client)
            ]
            self._prevents_a_loss |= bool(refusals)
        else:
            changes = [CrdChange(self._with_stored_versions(name, json.loads(each), new), new) for each in copies]
            refusals = [said for each in changes for said in refusals_by_manifests(each, self._kinds_in_use)]
        if refusals:
            hint = _ALLOW_LOSS if may_read else _BOTH_CURES.format(name)
            self._say(name, Verdict(State.FAILED, "; ".join(dict.fromkeys(refusals)), Rule.GUARD, hint=hint))
        elif changes and changes[0].takes_something_away:
            advice = "" if may_read else ". With waiter.guard.enabled=true, its objects are checked"
            self._warnings.append(f"{name} changes ({changes[0].in_words()}){advice}")

    def _with_stored_versions(self, name: str, recorded: Json, new: Json) -> Json:
        """Any version that an earlier revision has stored may still be in the live CRD's list."""
        stored: set[str] = set()
        kept = versions_by_name(new).keys()
        known = versions_by_name(recorded).keys()
        if known - kept or storage_version(new) != storage_version(recorded):
            earlier = (each for each in self.history.before_base() if each.may_have_been_applied)
            stored = {storage_version(json.loads(each.crds[name])) for each in earlier if name in each.crds}
        return recorded | {"status": {"storedVersions": sorted(stored & known)}}


def _warn_of_unkept_crds(record: Record) -> Iterator[str]:
    if unkept := [name for name, crd in record.crds.items() if not is_kept(json.loads(crd))]:
        yield (
            f"not kept: CustomResourceDefinition {listing(unkept, 10)}: a rollback or an uninstall can delete it "
            f"with all its objects; add `{POLICY}: keep` to its template"
        )
