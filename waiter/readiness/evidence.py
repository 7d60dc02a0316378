"""A custom resource that no rule covers: what its status shows, read in the light of its schema."""

from dataclasses import replace

from waiter.base.fields import Json, listing, mapping, show
from waiter.readiness import runs
from waiter.readiness.conventions import signs, weighing
from waiter.readiness.conventions.signs import Source, Weight
from waiter.readiness.conventions.unknown import not_understood
from waiter.readiness.conventions.vocabulary import words
from waiter.readiness.criteria import Traits
from waiter.readiness.freshness import steady
from waiter.readiness.shape import Holds, Shape
from waiter.rules import status
from waiter.rules.verdict import Basis, Field, Gap, Rule, State, Verdict

_STATUS = (Field("status"),)
_EXPECTED = "a status that says ready"
NO_STATUS = Verdict(State.PENDING, "it has no status yet", Rule.NONE, _STATUS, _EXPECTED, gap=Gap.STATUS)


def without_status(traits: Traits) -> Verdict:
    shape = traits.shape()
    if shape and shape.holds is Holds.NOTHING:
        return Verdict.by_existence("it exists, and its kind cannot have a status", Rule.EXISTENCE)
    return replace(NO_STATUS, gap=Gap.WORD) if shape and shape.speaks else NO_STATUS


def with_status(obj: Json, traits: Traits, settle: float, *, is_run: bool) -> Verdict:
    weighed = weighing.weigh(obj, traits.columns)
    if weighed and not weighed.sign.healthy:
        return (is_run and runs.failed(obj, *weighed)) or weighed.verdict
    if weighed and weighed.sign.weight is Weight.SUMMARY:
        return weighed.verdict
    # Only from here on does the verdict hang on the schema, which is large.
    shape = traits.shape() or Shape(Holds.HEALTH)
    if left_out := _left_out(obj, shape, traits):
        return left_out
    is_indirect = not weighed or weighed.sign.nested or weighed.sign.source is Source.COUNTER
    if is_indirect and shape.has_not_spoken(obj):
        reason = f"its controller has not set {listing([f'status.{name}' for name in shape.speaks], 3)} yet"
        reason = status.with_message(reason, status.controller_message(obj["status"]))
        return Verdict(State.PENDING, reason, Rule.NONE, _STATUS, _EXPECTED, gap=Gap.WORD)
    if weighed:
        if weighed.sign.weight is Weight.HINT:
            return steady(weighed.verdict, obj, settle, "nothing speaks for the whole, so it must stay so")
        return weighed.verdict
    return _written(obj, shape, is_run=is_run) or not_understood(obj)


def facts(obj: Json, rule: Rule) -> Verdict:
    reason = f"its controller has written its status, which holds no health: {listing(list(mapping(obj, 'status')), 5)}"
    return Verdict(State.READY, reason, rule, _STATUS, basis=Basis.WRITTEN)


def _left_out(obj: Json, shape: Shape, traits: Traits) -> Verdict | None:
    """Trouble that shows once the counters and flags that Go leaves out at zero are put back."""
    top = mapping(obj, "status")
    if all(name in top for name, _ in shape.zeros):
        return None
    weighed = weighing.weigh(shape.filled(obj), traits.columns)
    if weighed and not weighed.sign.healthy:
        return replace(weighed.verdict, reason=f"{weighed.verdict.reason}; the status leaves it out")
    counts_some = any(set(words(name)) & set(signs.COUNTED) and value for name, value in top.items())
    for name, _ in shape.zeros:
        if (
            words(name) in (("ready", "replicas"), ("available", "replicas"))
            and not counts_some
            and "replicas" not in mapping(obj, "spec")
        ):
            reason = f"status.{name} is 0; the status leaves it out"
            return Verdict(State.PENDING, reason, Rule.CONVENTIONS, (Field(f"status.{name}"),), "a ready replica")
    return None


def _written(obj: Json, shape: Shape, *, is_run: bool) -> Verdict | None:
    if not is_run:
        # A message that is not plainly an error may still tell of one.
        is_plain = shape.holds is Holds.FACTS and not status.controller_message(obj["status"])
        return facts(obj, Rule.CONVENTIONS) if is_plain else None
    if not shape.is_closed or shape.speaks:
        return None
    if not (finish := runs.finish_of(obj)):
        return Verdict(
            State.PENDING, "it has not finished yet", Rule.CONVENTIONS, _STATUS, "a time at which it finished"
        )
    if status.controller_message(obj["status"]):
        return None
    reason = f"status.{finish} is {show(obj['status'][finish])}, and there is no error"
    return Verdict(State.READY, reason, Rule.CONVENTIONS, (Field(f"status.{finish}"),), basis=Basis.WRITTEN)
