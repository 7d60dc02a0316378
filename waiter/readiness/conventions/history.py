"""Controllers that never take a condition back: which of its entries still speak of now."""

from waiter.base.fields import Json, integer, text
from waiter.readiness.conventions.conditions import value_of
from waiter.readiness.conventions.vocabulary import BAD_NEWS, Role, is_one_off, is_past_by_now, role, words
from waiter.rules import status

_GOOD_ENDS = ("Succeeded", "Successful", "Complete", "Completed")


def current(conditions: list[Json], kind: str, *, has_good_phase: bool) -> list[Json]:
    """Leave out old trouble that a later sign of health has replaced."""
    kept = status.latest(conditions)
    is_log = len(kept) < len(conditions)
    roles = {id(each): role(text(each, "type"), kind) for each in kept}
    running = Role.BUSY if is_one_off(kind) else Role.WHOLE
    roles |= {id(each): running for each in kept if each.get("type") == "Running"}
    raised = [each for each in kept if value_of(each, kind) == "true"]
    trouble = [each for each in raised if roles[id(each)] in BAD_NEWS]
    if not trouble:
        return kept
    # Beside a good phase, even a finished step shows that the controller has moved on.
    enough = (Role.SUMMARY, Role.WHOLE, Role.PART) if has_good_phase else (Role.SUMMARY, Role.WHOLE)
    health = [each for each in raised if roles[id(each)] in enough]
    clears = any(roles[id(each)] in BAD_NEWS and value_of(each, kind) != "true" for each in kept)
    age = dict(zip(map(id, conditions), status.in_order(conditions), strict=True))

    def is_replaced(bad: Json, good: Json) -> bool:
        if is_one_off(kind) and roles[id(bad)] is Role.BUSY and text(good, "type") in _GOOD_ENDS:
            return bool(status.time_of(bad)) and age[id(bad)] <= age[id(good)]  # a step of a run that is over
        bad_for, good_for = integer(bad, "observedGeneration"), integer(good, "observedGeneration")
        if bad_for and good_for and not is_log:  # a controller that stamps its conditions keeps them current
            return bad_for < good_for and roles[id(good)] is Role.SUMMARY
        is_older = bool(status.time_of(bad)) and age[id(bad)] < age[id(good)]
        return is_older and not clears and (is_log or is_past_by_now(words(text(bad, "type"))))

    replaced = {id(bad) for bad in trouble if any(is_replaced(bad, good) for good in health)}
    return [each for each in kept if id(each) not in replaced]


def last_state(conditions: list[Json]) -> Json:
    """Entries with a time and no type are a log of phases, whose latest is the phase."""
    has_order = len(conditions) == 1 or all(map(status.time_of, conditions))
    if not conditions or not has_order or any(text(each, "type") for each in conditions):
        return {}
    return max(zip(status.in_order(conditions), conditions, strict=True), key=lambda pair: pair[0])[1]
