"""Under `owned`: the verdict on an object, given the workloads beneath it."""

import math
from collections.abc import Callable, Container
from dataclasses import replace
from typing import NamedTuple

from waiter.base.fields import Json, integer, listing, mappings, text
from waiter.readiness import builtin, pause
from waiter.readiness.freshness import assess, second_after
from waiter.readiness.writes import Writes
from waiter.resources.types import group_of
from waiter.rules.verdict import Basis, Field, Gap, Rule, State, Timing, Verdict

_OWNERS = (Field("metadata.ownerReferences"),)
_EXPECTED = "every workload that it owns rolled out"


class Workload(NamedTuple):
    name: str
    uid: str
    verdict: Verdict


def ancestors(obj: Json, groups: Container[str], owners_of: Callable[[Json], list[Json]]) -> tuple[str, ...]:
    """The UIDs above an object, as far as the custom resources of these groups reach.

    So a pod counts only if one of those owns it directly: that of a Job holds nothing back.
    """
    found: dict[str, None] = {}
    references = mappings(obj, "metadata", "ownerReferences")
    while references:
        if group_of(reference := references.pop()) in groups and (uid := text(reference, "uid")) and uid not in found:
            found[uid] = None
            references += [each for each in owners_of(reference) if group_of(each) == group_of(reference)]
    return tuple(found)


def judge_workload(obj: Json) -> Verdict | None:
    """None for one that holds nothing back."""
    if text(obj, "metadata", "deletionTimestamp") or text(obj, "status", "phase") in ("Succeeded", "Failed"):
        return None
    verdict = pause.of_built_in(obj) or assess(obj, builtin.judge(obj), has_subresource=True, settle=None)
    timing = Timing(integer(obj, "metadata", "generation") or 0, began=second_after(Writes.of(obj).anything))
    return Verdict(verdict.state, verdict.reason, verdict.rule, timing=timing)


def with_workloads(own: Verdict, workloads: list[Workload] | None) -> Verdict:
    """`workloads` is None while they have not been read."""
    cannot_tell = own.gap in (Gap.STATUS, Gap.MEANING) or own.basis in (Basis.EXISTENCE, Basis.WRITTEN)
    if not own.owning or not (cannot_tell or own.state is State.READY):
        return own
    if workloads is None:
        return _held(own, "its workloads have not been read yet")
    if behind := sorted(each for each in map(_complaint, workloads) if each):
        return _held(own, behind[0] + (f" (and {len(behind) - 1} more)" if behind[1:] else ""))
    names = listing(sorted(each.name for each in workloads), 3)
    if workloads and cannot_tell:
        rolled_out = Verdict(
            State.READY,
            f"all that it owns is rolled out: {names}",
            Rule.OWNED,
            _OWNERS,
            _EXPECTED,
            basis=Basis.OWNED,
            optional=own.optional,
        )
        return _once_steady(rolled_out, own, workloads, "it must stay so for")
    if workloads:
        return replace(own, reason=f"{own.reason}; it owns {names}, rolled out")
    if own.owning.will_own and own.basis is not Basis.PAUSED:
        return _held(own, "it owns no workload yet, and its kind always does")
    if own.state is State.READY and own.basis in (Basis.EXISTENCE, Basis.WRITTEN) and own.owning.will_own is None:
        return (
            _once_steady(own, own, [], "it owns no workload yet, and one may appear within")
            if own.owning.settle < math.inf
            else _held(own, "it owns no workload yet")
        )
    return own


def _complaint(workload: Workload) -> str:
    return "" if workload.verdict.state is State.READY else f"it owns {workload.name}: {workload.verdict.reason}"


def _held(own: Verdict, reason: str) -> Verdict:
    timing = Timing(own.timing.spec, own.timing.status)
    said = f"{own.reason}, but {reason}" if own.state is State.READY and own.basis is Basis.STATUS else reason
    return Verdict(
        State.PENDING, said, Rule.OWNED, _OWNERS, _EXPECTED, basis=Basis.OWNED, timing=timing, optional=own.optional
    )


def _once_steady(verdict: Verdict, own: Verdict, workloads: list[Workload], meanwhile: str) -> Verdict:
    """The operator may be about to add a workload, or to change one for a new spec."""
    assert own.owning
    writes = [own.owning.written, *(each.verdict.timing.began for each in workloads)]
    steady = hash((own.owning.spec, frozenset((each.uid, each.verdict.timing.spec) for each in workloads)))
    began = None if None in writes else max(filter(None, writes))
    timing = verdict.timing if verdict is own else Timing(own.timing.spec, own.timing.status)
    return replace(
        verdict, timing=replace(timing, delay=own.owning.settle, began=began, steady=steady, meanwhile=meanwhile)
    )
