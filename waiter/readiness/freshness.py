"""Whether a status describes the current spec."""

import math
from dataclasses import dataclass, replace

from waiter.base.durations import format_duration
from waiter.base.fields import Json, integer, mapping, mappings, timestamp
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Field, Rule, State, Timing, Verdict

DEFAULT_SETTLE = 15.0


@dataclass(frozen=True, slots=True)
class History:
    """What the waiter has seen for itself of one spec of one object."""

    spec: int
    status: int
    since: float
    status_came_last: bool | None = None

    @classmethod
    def after(cls, before: "History | None", timing: Timing, now: float) -> "History":
        if before is None:
            return cls(timing.spec, timing.status, now)
        changed = before.status != timing.status
        if before.spec != timing.spec:
            return cls(timing.spec, timing.status, now, None if changed else False)
        return cls(before.spec, timing.status, before.since, True) if changed else before


def assess(obj: Json, verdict: Verdict, *, has_subresource: bool, settle: float | None) -> Verdict:
    """Hold back a stale verdict, and note the evidence for one that no observedGeneration proves.

    A `settle` of None is for kinds whose status is trusted without one.
    """
    generation = integer(obj, "metadata", "generation")
    if generation is None:
        return verdict
    # Without the subresource every status write raises the generation, so the content must stand in for it.
    content = generation if has_subresource else [item for item in obj.items() if item[0] not in ("metadata", "status")]
    timing = Timing(hash(repr(content)), hash(repr(obj.get("status"))))
    stamps = _stamps(obj, verdict, generation)
    field, observed = min(stamps.items(), key=lambda stamp: stamp[1], default=("", None))
    if observed is not None and generation - observed > (0 if has_subresource else 1):
        reason = (
            f"the status is stale: {field} is {observed}, but the generation is {generation}. It says: {verdict.reason}"
        )
        hint = "if the operator is running and never updates this field, use --ignore-generation"
        expected = f"a status for generation {generation}"
        return Verdict(State.PENDING, reason, Rule.FRESHNESS, (Field(field),), expected, hint, timing=timing)
    if observed == generation or generation <= 1 or settle is None or not obj.get("status"):
        return replace(verdict, timing=timing)
    spec_written, status_written = _write_times(obj)
    later = (
        observed is None and spec_written is not None and status_written is not None and status_written > spec_written
    )
    # The times are cut to whole seconds, so the change may have come up to one later.
    began = None if spec_written is None else spec_written + 1
    return replace(verdict, timing=replace(timing, unproven=True, written_later=later, delay=settle, began=began))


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


def _write_times(obj: Json) -> tuple[float | None, float | None]:
    """When the spec and the status were last written, where managedFields says."""
    spec_times, status_times = [], []
    for entry in mappings(obj, "metadata", "managedFields"):
        owned, time = mapping(entry, "fieldsV1").keys(), timestamp(entry, "time")
        if owned - {"f:metadata", "f:status"}:
            if time is None:
                return None, None
            spec_times.append(time)
        if "f:status" in owned and time is not None:
            status_times.append(time)
    return max(spec_times, default=None), max(status_times, default=None)


def believe(verdict: Verdict, status_came_last: bool | None = None) -> tuple[Verdict, Verdict | None]:
    """Return the verdict for now, and the one that replaces it after its delay."""
    timing, delay = verdict.timing, verdict.timing.delay
    if not timing.unproven:
        if verdict.state is State.FAILED and delay:
            hint = f"this is a failure once it has lasted {format_duration(delay)}"
            return replace(verdict, state=State.PENDING, hint=hint), verdict
        return verdict, None
    if verdict.state is State.PENDING or (timing.written_later if status_came_last is None else status_came_last):
        return verdict, None
    doubt = "nothing shows that this status is for the current spec"
    held = replace(verdict, state=State.PENDING, proven=False, expected="a status written after the spec")
    if verdict.state is State.FAILED or delay == math.inf:
        return replace(held, reason=f"{verdict.reason}; {doubt}"), None
    held = replace(held, reason=f"{verdict.reason}; {doubt}, so it must settle for {format_duration(delay)}")
    return held, replace(verdict, proven=False)
