"""Whether a status describes the current spec."""

import math
from dataclasses import dataclass, replace

from waiter.base.durations import format_duration
from waiter.base.fields import Json, integer
from waiter.readiness.writes import Writes
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Field, Gap, Rule, State, Timing, Verdict

DEFAULT_SETTLE = 15.0
LONG_AGO = 600.0
"""What was last written this long ago has settled, whether or not the waiter was there to see it."""


@dataclass(frozen=True, slots=True)
class History:
    """What the waiter has seen for itself of one spec of one object."""

    timing: Timing
    since: float
    steady_since: float
    status_came_last: bool | None = None
    saw_a_change: bool = False

    @classmethod
    def after(cls, before: "History | None", timing: Timing, now: float) -> "History":
        if before is None:
            return cls(timing, now, now)
        changed = before.timing.status != timing.status
        if before.timing.spec != timing.spec:
            return cls(timing, now, now, None if changed else False, saw_a_change=True)
        after = replace(before, timing=timing, status_came_last=changed or before.status_came_last)
        return after if before.timing.steady == timing.steady else replace(after, steady_since=now, saw_a_change=True)

    def due(self, timeout: float, clock_offset: float | None) -> float:
        """When the delay is over. `clock_offset` is the cluster's time minus the waiter's."""
        timing = self.timing
        due = (self.since if timing.steady is None else self.steady_since) + timing.delay
        if timing.began is None or clock_offset is None or self.saw_a_change:
            return due
        # The operator may have only just started, so a recent write counts only if there is no time to watch.
        lasts = timing.delay if timeout <= timing.delay else max(timing.delay, LONG_AGO)
        return min(due, timing.began - clock_offset + lasts)


def lasting(delay: float, began: float | None = None) -> Timing:
    """For a failure that counts only once it has lasted."""
    return Timing(delay=delay, began=began, steady=0, meanwhile="this is a failure once it has lasted")


def steady(verdict: Verdict, obj: Json, settle: float, meanwhile: str) -> Verdict:
    """Make a verdict count only once the object has stood unchanged for `settle`."""
    fingerprint = hash(repr((obj.get("spec"), obj.get("status"))))
    began = second_after(Writes.of(obj).anything)
    return replace(verdict, timing=Timing(delay=settle, began=began, steady=fingerprint, meanwhile=f"{meanwhile} for"))


def second_after(time: float | None) -> float | None:
    """Times are cut to whole seconds, so a write may have come up to one later."""
    return None if time is None else time + 1


def assess(obj: Json, verdict: Verdict, *, has_subresource: bool, settle: float | None) -> Verdict:
    """Hold back a stale verdict, and note the evidence for one that no observedGeneration proves.

    A `settle` of None is for kinds whose status is trusted without one.
    """
    generation = integer(obj, "metadata", "generation")
    if generation is None:
        return verdict
    # Without the subresource every status write raises the generation, so the content must stand in for it.
    content = generation if has_subresource else [item for item in obj.items() if item[0] not in ("metadata", "status")]
    timing = replace(verdict.timing, spec=hash(repr(content)), status=hash(repr(obj.get("status"))))
    stamps = _stamps(obj, verdict, generation)
    field, observed = min(stamps.items(), key=lambda stamp: stamp[1], default=("", None))
    if observed is not None and generation - observed > (0 if has_subresource else 1):
        reason = (
            f"the status is stale: {field} is {observed}, but the generation is {generation}. It says: {verdict.reason}"
        )
        hint = "if the operator is running and never updates this field, use --ignore-generation"
        expected = f"a status for generation {generation}"
        return Verdict(
            State.PENDING,
            reason,
            Rule.FRESHNESS,
            (Field(field),),
            expected,
            hint,
            timing=Timing(timing.spec, timing.status),
        )
    if observed == generation or generation <= 1 or settle is None or not obj.get("status"):
        return replace(verdict, timing=timing)
    writes = Writes.of(obj)
    later = observed is None and writes.spec is not None and (writes.status or 0) > writes.spec
    if timing.steady is None:
        timing = replace(timing, delay=settle, began=second_after(writes.spec))
    return replace(verdict, timing=replace(timing, unproven=True, written_later=later))


def _stamps(obj: Json, verdict: Verdict, generation: int) -> dict[str, int]:
    """Each observedGeneration that bears on the verdict. One from the future is a hash or a restored backup."""
    conditions = [read for read in verdict.evidence if isinstance(read, Condition)]
    by_condition = bool(conditions) and conditions[0] is verdict.evidence[0] and conditions[0].path == TOP
    observed = min((each.observed for each in conditions if each.observed is not None), default=None)
    stamps = {
        "status.observedGeneration": integer(obj, "status", "observedGeneration"),
        "the deciding condition's observedGeneration": observed,
    }
    if all(stamp is None for stamp in stamps.values()) and not by_condition:
        others = (integer(each, "observedGeneration") for each in status.all_conditions(obj.get("status")))
        stamps["the conditions' latest observedGeneration"] = max((each for each in others if each), default=None)
    return {field: stamp for field, stamp in stamps.items() if stamp is not None and stamp <= generation}


def believe(verdict: Verdict, status_came_last: bool | None = None) -> tuple[Verdict, Verdict | None]:
    """Return the verdict for now, and the one that replaces it after its delay."""
    timing, is_endless = verdict.timing, verdict.timing.delay == math.inf
    if verdict.state is State.PENDING:
        return verdict, None
    in_doubt = timing.unproven and not (timing.written_later if status_came_last is None else status_came_last)
    later = replace(verdict, proven=False) if in_doubt else verdict
    held = replace(later, state=State.PENDING)
    if in_doubt and verdict.gap is not Gap.MEANING:  # what `unknown` says holds for any status that stands
        doubt = f"{verdict.reason}; nothing shows that this status is for the current spec"
        held = replace(held, reason=doubt, expected="a status written after the spec")
        if verdict.state is State.FAILED or is_endless:
            return held, None
        return replace(held, reason=f"{doubt}, so it must settle for {format_duration(timing.delay)}"), later
    if timing.steady is None:
        return verdict, None
    if is_endless:
        return replace(held, reason=f"{verdict.reason}; under `settle: never` that is not enough"), None
    return replace(held, reason=f"{verdict.reason}; {timing.meanwhile} {format_duration(timing.delay)}"), later
