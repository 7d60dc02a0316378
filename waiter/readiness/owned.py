"""Under `owned`: the verdict on an object, given the workloads beneath it."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from waiter.base.fields import Json, integer, listing, text
from waiter.readiness import builtin, pause
from waiter.readiness.freshness import DEFAULT_SETTLE, assess, second_after
from waiter.readiness.onset import unready_by
from waiter.readiness.writes import Writes
from waiter.rules.verdict import Basis, Field, Gap, Owning, Rule, State, Timing, Verdict

_OWNERS = (Field("metadata.ownerReferences"),)
_EXPECTED = "every workload that it owns rolled out"


class Stage(Enum):
    LIVE = auto()
    FINISHED = auto()
    LEAVING = auto()
    LEAVING_UNREADY = auto()


@dataclass(frozen=True, slots=True)
class Workload:
    name: str
    uid: str
    stage: Stage
    complaint: str
    """Empty once it is rolled out."""
    generation: int
    written: float | None = field(compare=False)
    unready_by: float = field(default=math.inf, compare=False)
    """When it already had this spec, and was unready."""

    @classmethod
    def of(cls, obj: Json) -> "Workload":
        verdict = pause.of_built_in(obj) or assess(obj, builtin.judge(obj), has_subresource=True, settle=None)
        complaint = "" if verdict.state is State.READY else verdict.reason
        stage = {"Succeeded": Stage.FINISHED, "Failed": Stage.LEAVING}.get(text(obj, "status", "phase"), Stage.LIVE)
        if stage is Stage.LIVE and text(obj, "metadata", "deletionTimestamp"):
            stage = Stage.LEAVING_UNREADY if complaint else Stage.LEAVING
        name, uid = f"{obj['kind']} {text(obj, 'metadata', 'name')}", text(obj, "metadata", "uid")
        generation = integer(obj, "metadata", "generation") or 0
        writes = Writes.of(obj)
        onset = max(unready_by(obj, verdict), writes.spec or math.inf)
        return cls(name, uid, stage, complaint, generation, second_after(writes.anything), onset)

    @property
    def holds_back(self) -> bool:
        return self.stage is Stage.LIVE and bool(self.complaint)


def with_workloads(own: Verdict, found: list[Workload] | None, *, has_lost_one: bool = False) -> Verdict:
    """`found` is None while they have not been read."""
    if not own.owning:
        return own
    has_no_word = own.gap in (Gap.STATUS, Gap.MEANING) or own.basis in (Basis.EXISTENCE, Basis.WRITTEN)
    cannot_tell = has_no_word and not own.owning.is_run  # a pod that is running shows that a run has not ended
    if not cannot_tell and own.state is not State.READY:
        return own
    if found is None:
        return replace(_held(own, "its workloads have not been read yet"), gap=Gap.WORKLOADS)
    workloads = [each for each in found if each.stage is Stage.LIVE]
    if behind := [each for each in workloads if each.complaint]:
        first = min(behind, key=lambda each: each.name)
        others = f" (and {len(behind) - 1} more)" if behind[1:] else ""
        return _held(own, f"it owns {first.name}: {first.complaint}{others}")
    verdict = _with_rolled_out(own, own.owning, workloads, cannot_tell=cannot_tell)
    if has_lost_one and verdict.state is State.READY and own.basis is not Basis.PAUSED:
        settle = own.owning.settle if own.owning.settle < math.inf else DEFAULT_SETTLE
        owning = own.owning._replace(settle=settle, written=None, spec=own.owning.spec + 1)
        return _once_steady(verdict, owning, workloads, "a workload has gone, and another may take its place within")
    return verdict


def _with_rolled_out(own: Verdict, owning: Owning, workloads: list[Workload], *, cannot_tell: bool) -> Verdict:
    names = listing(sorted(each.name for each in workloads), 3)
    if workloads and cannot_tell:
        rolled_out = replace(_held(own, ""), state=State.READY, reason=f"all that it owns is rolled out: {names}")
        return _once_steady(rolled_out, owning, workloads, "it must stay so for")
    if workloads:
        return replace(own, reason=f"{own.reason}; it owns {names}, rolled out")
    if owning.will_own and own.basis is not Basis.PAUSED:
        return _held(own, "it owns no workload yet, and its kind always does")
    if own.state is not State.READY or not cannot_tell or owning.will_own is False:
        return own
    if owning.settle == math.inf:
        return _held(own, "it owns no workload yet")
    return _once_steady(own, owning, [], "it owns no workload yet, and one may appear within")


def _held(own: Verdict, reason: str) -> Verdict:
    timing = Timing(own.timing.spec, own.timing.status)
    said = f"{own.reason}, but {reason}" if own.state is State.READY and own.basis is Basis.STATUS else reason
    return Verdict(
        State.PENDING, said, Rule.OWNED, _OWNERS, _EXPECTED, basis=Basis.OWNED, timing=timing, optional=own.optional
    )


def _once_steady(verdict: Verdict, owning: Owning, workloads: list[Workload], meanwhile: str) -> Verdict:
    """The operator may be about to add a workload, or to change one for a new spec."""
    writes = [owning.written, *(each.written for each in workloads)]
    steady = hash((owning.spec, frozenset((each.uid, each.generation) for each in workloads)))
    began = None if None in writes else max(filter(None, writes))
    timing = verdict.timing._replace(delay=owning.settle, began=began, steady=steady, meanwhile=meanwhile)
    return replace(verdict, timing=timing)
