"""Signs that only the top of a status gives, from fields whose names say nothing of health."""

from collections.abc import Iterator

from waiter.base.fields import Json, integer, mappings, show, text
from waiter.readiness.conventions.signs import CONDITION_KEYS, Sign, Weight
from waiter.readiness.conventions.vocabulary import Tone, is_plainly_bad, tone, words
from waiter.rules.verdict import Field

_UNMISTAKABLE = ("failed", "degraded", "unhealthy")
_AIMED_AT = ("version", "replicas")


def outline_signs(top: Json, kind: str) -> Iterator[Sign]:
    for key, value in top.items():
        if _is_bad_news(key, value):
            reason = f"status.{key} is {show(value)}"
            yield Sign(Weight.DOUBT, Field(f"status.{key}"), reason, name=key, said=text(value))
    yield from _aims_not_reached(top)
    if not any(map(top.get, CONDITION_KEYS)):
        yield from _hints(top, kind)


def _hints(top: Json, kind: str) -> Iterator[Sign]:
    for key in ("message", "reason"):
        if tone(text(top, key), kind) is Tone.GOOD:
            yield Sign(Weight.HINT, Field(f"status.{key}"), f"status.{key} is {show(top[key])}")
    if any(text(each, "ip") or text(each, "hostname") for each in mappings(top, "loadBalancer", "ingress")):
        yield Sign(Weight.HINT, Field("status.loadBalancer.ingress"), "it has an address, as an Ingress would")


def _is_bad_news(key: str, value: object) -> bool:
    match key:
        case "exitCode":
            return bool(integer(value))
        case "failures":  # a number of them may be of attempts that were retried
            return isinstance(value, list) and bool(value)
        case "reason":
            return text(value).isalpha() and is_plainly_bad(words(text(value)))
    return text(value).lower() in _UNMISTAKABLE and not {"last", "previous", "prev"}.intersection(words(key))


def _aims_not_reached(top: Json) -> Iterator[Sign]:
    """Pairs such as currentVersion and targetVersion."""
    for noun in _AIMED_AT:
        now = next((key for key in (f"current{noun.title()}", noun) if key in top), None)
        for aim in (f"desired{noun.title()}", f"target{noun.title()}"):
            if now and _falls_short(top[now], top.get(aim)):
                reason = f"status.{now} is {show(top[now])}, and status.{aim} is {show(top[aim])}"
                yield Sign(Weight.DOUBT, Field(f"status.{now}"), reason, name=now, said=text(top[now]))


def _falls_short(have: object, want: object) -> bool:
    if type(have) is int:
        return have < (integer(want) or 0)
    if not any(map(str.isdigit, text(want))):  # such as latest
        return False
    # One may be written more exactly than the other, as v1.2.3 is beside 1.2.
    shorter, longer = sorted((text(have).lower(), text(want).lower()), key=len)
    return shorter not in longer
