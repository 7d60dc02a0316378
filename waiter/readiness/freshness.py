"""Whether a status describes the current spec."""

import math
from dataclasses import replace

from waiter.base.fields import Json, integer
from waiter.readiness.holds import settling
from waiter.readiness.order import Order
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Field, Gap, Hold, Rule, State, Verdict, Why

_NO_PROOF = "nothing shows that this status is for the current spec"


def stale(obj: Json, verdict: Verdict, *, has_subresource: bool = True) -> Verdict | None:
    """The verdict on a status whose observedGeneration is behind."""
    generation = integer(obj, "metadata", "generation") or 0
    field, observed = _oldest_stamp(obj, verdict)
    # Without the subresource, the write of the status has itself raised the generation.
    if observed is None or generation - observed <= (0 if has_subresource else 1):
        return None
    reason = (
        f"the status is stale: {field} is {observed}, but the generation is {generation}. It says: {verdict.reason}"
    )
    hint = "its operator has not looked at this spec yet: check that it is running, and watches this namespace"
    return Verdict(
        State.PENDING, reason, Rule.FRESHNESS, (Field(field),), f"a status for generation {generation}", hint
    )


def held_unless_proven(obj: Json, verdict: Verdict, order: Order, settle: float) -> Verdict:
    """For a status that is not stale: hold it, unless something shows that it is for this spec."""
    generation = integer(obj, "metadata", "generation") or 0
    _, observed = _oldest_stamp(obj, verdict)
    if observed == generation or generation <= 1 or order.has_answered:
        return verdict
    if not obj.get("status") or verdict.state is State.PENDING:
        return verdict
    verdict = replace(verdict, proven=False)
    if verdict.gap is Gap.MEANING:  # what `unknown` says holds for any status that stands
        return verdict
    verdict = replace(verdict, expected="a status written after the spec")
    if verdict.state is State.FAILED or settle == math.inf:  # an old failure must not abort the upgrade that mends it
        return verdict.held(Hold(Why.UNPROVEN, _NO_PROOF, math.inf))
    reason = f"{_NO_PROOF}, so it must settle for"
    return verdict.held(settling(Why.UNPROVEN, reason, settle, order.latest.spec, order.written))


def held_while_silent(verdict: Verdict, order: Order, settle: float, reason: str) -> Verdict:
    """Make a verdict count only once the object has stood unchanged for `settle`."""
    content = order.latest.spec, order.latest.status
    return verdict.held(settling(Why.SILENT, reason, settle, content, order.changed))


def _oldest_stamp(obj: Json, verdict: Verdict) -> tuple[str, int | None]:
    stamps = _stamps(obj, verdict, integer(obj, "metadata", "generation") or 0)
    return min(stamps.items(), key=lambda stamp: stamp[1], default=("", None))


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
