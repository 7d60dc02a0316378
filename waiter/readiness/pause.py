"""States that the spec asks for: paused, suspended, stopped, scaled to zero."""

from dataclasses import replace
from typing import NamedTuple

from waiter.base.fields import Json, dig, integer, mapping, show, text
from waiter.readiness.conventions.gathering import gather
from waiter.readiness.conventions.signs import Sign, Source, Weight
from waiter.readiness.conventions.vocabulary import is_about_use, is_asked_for, is_failure, words
from waiter.resources.types import group_of
from waiter.rules import status
from waiter.rules.verdict import Basis, Field, Rule, State, Verdict

_PAUSES = ("paused", "pause", "suspend", "suspended")
_STOPS = {
    **dict.fromkeys(("stop", "stopped", "hibernate", "hibernated", "shutdown"), True),
    "running": False,
    "runStrategy": "Halted",
}
_SIZES = ("replicas", "replicaCount", "instances", "numberOfInstances")


class Request(NamedTuple):
    path: str
    value: object
    stops: bool = False
    """Whether the object goes out of service, and not only out of its controller's care."""

    def verdict(self, rule: Rule) -> Verdict:
        reason = f"{self.path} is {show(self.value)}, so it is not waited for"
        return Verdict(State.READY, reason, rule, (Field(self.path),), proven=False, basis=Basis.PAUSED, warning=reason)


def of_custom(obj: Json) -> Verdict | None:
    if not (request := _in_spec(obj) or _in_annotations(obj)):
        return None
    found = gather(obj)
    worst = Weight.TROUBLE if any(sign.weight is Weight.SUMMARY for sign in found) else Weight.DOUBT
    trouble = [sign for sign in found if sign.weight in (Weight.TROUBLE, worst) and not _explains(request, sign)]
    return None if trouble else request.verdict(Rule.CONVENTIONS)


def mentioned(obj: Json, pending: Verdict) -> Verdict:
    """An object that was paused before it became ready will stay as it is."""
    if not (request := _in_spec(obj) or _in_annotations(obj)):
        return pending
    reason = f"{pending.reason}; {request.path} is {show(request.value)}, so its operator may be leaving it as it is"
    return replace(pending, reason=reason)


def of_built_in(obj: Json) -> Verdict | None:
    pods, available = (integer(obj, "status", key) or 0 for key in ("replicas", "availableReplicas"))
    if (
        group_of(obj) not in ("", "apps")
        or status.condition_value(status.find_condition(obj, "ReplicaFailure")) == "true"
    ):
        return None
    if integer(obj, "spec", "replicas") == 0 and not pods:
        return Request("spec.replicas", 0).verdict(Rule.BUILTIN)
    if dig(obj, "spec", "paused") is True and available >= pods:
        return Request("spec.paused", True).verdict(Rule.BUILTIN)
    return None


def _in_spec(obj: Json) -> Request | None:
    spec = mapping(obj, "spec")
    for key, value in _STOPS.items():
        if type(spec.get(key)) is type(value) and spec[key] == value:
            return Request(f"spec.{key}", value, stops=True)
    # While replicas remain, either they are on their way out or the zero only means that something else sets the size.
    has_replicas = any(integer(obj, "status", key) for key in (*_SIZES, "readyReplicas", "availableReplicas"))
    for key in _SIZES:
        if type(spec.get(key)) is int and spec[key] == 0 and not has_replicas:
            return Request(f"spec.{key}", 0, stops=True)
    return next((Request(f"spec.{key}", True) for key in _PAUSES if spec.get(key) is True), None)


def _in_annotations(obj: Json) -> Request | None:
    """Charts copy annotations to every object, so one counts only in its operator's own domain, or once obeyed."""
    for key, value in mapping(obj, "metadata", "annotations").items():
        domain, _, name = key.rpartition("/")
        is_on = text(value).lower() in ("true", "on") or (name.endswith("replicas") and text(value).isdecimal())
        if is_on and is_asked_for(words(name)):
            is_own = domain.split(".")[-2:] == group_of(obj).split(".")[-2:]
            if is_own or any(is_asked_for(words(sign.name) + words(sign.said)) for sign in gather(obj)):
                return Request(f"metadata.annotations[{key}]", value, stops="hibernation" in name)
    return None


def _explains(request: Request, sign: Sign) -> bool:
    name, said = words(sign.name), words(sign.said)
    if is_asked_for(said) or is_asked_for(name):
        return True
    if not request.stops or is_failure(said):
        return False
    return sign.source is Source.COUNTER or is_about_use(name) or (not sign.condition and is_about_use(said))
