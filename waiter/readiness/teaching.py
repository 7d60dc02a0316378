"""From an object that is known to be healthy to an example for `like`."""

from waiter.base.errors import InputError
from waiter.base.fields import Json, mapping, text
from waiter.readiness import like, runs
from waiter.readiness.conventions import health, trouble, words
from waiter.readiness.conventions.signs import Trouble, Weight
from waiter.readiness.examples import ANY, Context, telling_part
from waiter.readiness.printing import unsafe_places
from waiter.rules import status
from waiter.rules.verdict import Rule, State, Verdict

_NO_STATUS = "it has no status. If its kind never gets one, give it an override with `for: [create]`"
_NOTHING = "its status holds nothing that could mean health. Give it an override with `for: [create]`, or use `owned`"
_UNSAFE = (
    "{} may decide whether it is healthy, so it cannot be left out, and it may hold a secret or an address, so it "
    'cannot be printed. Give its kind an override with a rule, such as `for: ["jsonpath={{.status.FIELD}}=VALUE"]`'
)


def example_from(obj: Json, verdict: Verdict) -> Json:
    """`verdict` is what the waiter makes of it untaught."""
    if verdict.state is State.FAILED or verdict.rule in (Rule.DELETION, Rule.FRESHNESS):
        raise InputError(f"it does not look healthy: {verdict.reason}")
    if not obj.get("status"):
        raise InputError(_NO_STATUS)
    signs = trouble.of_status(obj)
    if plain := [sign for sign in signs if _is_plain(sign, obj)]:
        raise InputError(f"it does not look healthy: {trouble.verdict(obj, plain).reason}")
    example = telling_part(obj["status"], Context.of(obj))
    if not example:
        raise InputError(_NOTHING)
    # A left-over lastError, say, is excused by its name alone.
    leftovers = (sign.name for sign in signs if not sign.is_nested and sign.name in mapping(obj, "status"))
    example |= {name: ANY for name in leftovers if name not in example}
    if place := next(unsafe_places(example, obj), None):
        raise InputError(_UNSAFE.format(place))
    if (taught := like.judge(obj, [example])).state is not State.READY:
        raise InputError(f"it does not look healthy: {taught.reason}")
    return example


def is_new(obj: Json, examples: list[Json]) -> bool:
    return not examples or like.judge(obj, examples).state is not State.READY


def doubts_about(obj: Json, example: Json) -> list[str]:
    """What a reviewer should know."""
    doubts = [f"this will count as healthy: {sign.reason}" for sign in trouble.of_status(obj | {"status": example})]
    if runs.is_run(obj) and not runs.finish_of(obj) and not health.of_status(obj):
        doubts.append("its kind seems to run to an end, and nothing shows that this one has ended")
    return doubts


def _is_plain(sign: Trouble, obj: Json) -> bool:
    """Trouble is guessed freely, and an example is there to correct a wrong guess. But nobody would doubt these."""
    if sign.weight is not Weight.GRAVE or (sign.is_nested and health.of_status(obj)):
        return False
    kind, named, said = text(obj, "kind"), words.words(sign.name), words.words(sign.said)
    if sign.condition or not sign.said:
        is_raised = not sign.condition or status.condition_value(sign.condition) == "true"
        may_never_end = named[-1:] in (("complete",), ("completed",)) and not words.is_one_off(kind)
        is_the_summary = words.role(sign.name, kind) is words.Role.SUMMARY and not may_never_end
        return is_the_summary or (is_raised and (words.is_failure(named) or named == ("degraded",)))
    if not words.names_a_phase(sign.name):
        return True  # an error
    is_unwell = words.is_bad(said) or words.has(said, "busy") or words.has(said, "badPhase")
    return is_unwell and words.is_whole(named[:-1], kind)
