"""Whether a status describes the current spec."""

import math
from dataclasses import replace
from typing import NamedTuple

from waiter.base.durations import format_duration
from waiter.base.fields import Json, integer
from waiter.readiness.writes import Writes
from waiter.rules import status
from waiter.rules.verdict import TOP, Condition, Field, Gap, Rule, State, Timing, Verdict

DEFAULT_SETTLE = 30.0
LONG_AGO = 600.0
"""What was last written this long ago has settled, whether or not the waiter was there to see it."""


class History(NamedTuple):
    """What the waiter has seen for itself of one spec of one object."""

    timing: Timing
    since: float
    steady_since: float
    ready_since: float | None = None
    status_came_last: bool | None = None
    saw_a_change: bool = False
    watched_run: str = ""
    """The last run that was seen under way."""

    @classmethod
    def after(cls, before: "History | None", verdict: Verdict, now: float) -> "History":
        timing = verdict.timing
        history = cls(timing, now, now) if before is None else before._followed_by(timing, now)
        ready_since = now if history.ready_since is None else history.ready_since
        return history._replace(
            ready_since=ready_since if verdict.state is State.READY else None,
            watched_run=timing.run if timing.is_running else history.watched_run,
        )

    def _followed_by(self, timing: Timing, now: float) -> "History":
        has_new_status = self.timing.status != timing.status
        if self.timing.spec != timing.spec:
            # If both have changed since the last look, their order is not known.
            return History(timing, now, now, status_came_last=None if has_new_status else False, saw_a_change=True)
        after = self._replace(timing=timing, status_came_last=has_new_status or self.status_came_last)
        return after if self.timing.steady == timing.steady else after._replace(steady_since=now, saw_a_change=True)


class Clock(NamedTuple):
    timeout: float = math.inf
    last_call: float = math.inf
    """The latest time at which a target can turn ready, and the wait still pass."""
    offset: float | None = None
    """The cluster's time minus the waiter's."""


class Belief(NamedTuple):
    now: Verdict
    later: Verdict | None = None
    """What replaces it at `due`, unless there is news first."""
    due: float = -math.inf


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
    timing = verdict.timing._replace(spec=hash(repr(content)), status=hash(repr(obj.get("status"))))
    stamps = _stamps(obj, verdict, generation)
    field, observed = min(stamps.items(), key=lambda stamp: stamp[1], default=("", None))
    if observed is not None and generation - observed > (0 if has_subresource else 1):
        reason = (
            f"the status is stale: {field} is {observed}, but the generation is {generation}. It says: {verdict.reason}"
        )
        hint = "its operator has not looked at this spec yet: check that it is running, and watches this namespace"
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
        timing = timing._replace(delay=settle, began=second_after(writes.spec))
    return replace(verdict, timing=timing._replace(unproven=True, written_later=later))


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


def believe(verdict: Verdict, history: History, clock: Clock) -> Belief:
    """What to make of a verdict, given what has been seen of the object."""
    if verdict.state is State.PENDING:
        return Belief(verdict)
    if verdict.timing.run:
        verdict = _by_its_run(verdict, was_watched=history.watched_run == verdict.timing.run)
    belief = _once_settled(verdict, history, clock) if verdict.state is not State.PENDING else Belief(verdict)
    return _once_stable(belief, history, clock)


def once_settled(verdict: Verdict) -> Verdict:
    """What would be believed in the end, if the object stayed as it is."""
    belief = believe(verdict, History.after(None, verdict, 0.0), Clock())
    return belief.later or belief.now


def _by_its_run(verdict: Verdict, *, was_watched: bool) -> Verdict:
    """Only a run that was seen under way is known to belong to this wait."""
    if was_watched:
        return replace(verdict, proven=True, warning="")
    if verdict.state is State.FAILED:
        reason = f"{verdict.reason}; that run may be an earlier release's, so a new one is waited for"
        return replace(verdict, state=State.PENDING, reason=reason)
    return verdict


def _once_settled(verdict: Verdict, history: History, clock: Clock) -> Belief:
    timing, is_endless = verdict.timing, verdict.timing.delay == math.inf
    came_last = timing.written_later if history.status_came_last is None else history.status_came_last
    in_doubt = timing.unproven and not came_last
    must_settle = in_doubt and verdict.gap is not Gap.MEANING  # what `unknown` says holds for any status that stands
    if not must_settle and timing.steady is None:
        return Belief(verdict)
    later = replace(verdict, proven=False) if in_doubt else verdict
    held, due = replace(later, state=State.PENDING), _end_of_delay(history, clock)
    if must_settle:
        doubt = f"{verdict.reason}; nothing shows that this status is for the current spec"
        held = replace(held, reason=doubt, expected="a status written after the spec")
        if verdict.state is State.FAILED or is_endless:
            return Belief(held)
        return Belief(
            replace(held, reason=f"{doubt}, so it must settle for {format_duration(timing.delay)}"), later, due
        )
    if is_endless:
        return Belief(replace(held, reason=f"{verdict.reason}; under `settle: never` that is not enough"))
    reason = f"{verdict.reason}; {timing.meanwhile} {format_duration(timing.delay)}"
    return Belief(replace(held, reason=reason), later, due)


def _end_of_delay(history: History, clock: Clock) -> float:
    timing = history.timing
    due = (history.since if timing.steady is None else history.steady_since) + timing.delay
    if timing.began is None or clock.offset is None or history.saw_a_change:
        return due
    # The release that made the write may have restarted the operator too, which has then had no time at all.
    return min(due, timing.began - clock.offset + max(timing.delay, LONG_AGO))


def _once_stable(belief: Belief, history: History, clock: Clock) -> Belief:
    final, wanted = belief.later or belief.now, history.timing.stable_for
    if final.state is not State.READY or history.ready_since is None:
        return belief
    due = max(history.ready_since + wanted, history.timing.not_before)
    if due <= history.ready_since:
        return belief
    reason = f"{final.reason}; its operator can say so too soon, so it must stay so for {format_duration(wanted)}"
    if not wanted:
        reason = f"{final.reason}; but its operator has only just said so, and may be about to change the workloads"
    # A short timeout must not fail a healthy object. But a flicker just before the deadline must not pass either.
    cut_off = max(clock.last_call, history.ready_since + clock.timeout / 4)
    if not wanted:
        due = min(due, cut_off)
    elif cut_off < due:
        warning = (
            f"its operator can say ready too soon, and the timeout left less than {format_duration(wanted)} to see"
        )
        final, due = replace(final, proven=False, warning=final.warning or warning), cut_off
    return Belief(replace(final, state=State.PENDING, reason=reason), final, max(due, belief.due))
