"""Several controllers may each write an entry into one status. Some only say that the object is not theirs."""

from waiter.base.fields import Json, mapping, mappings, text
from waiter.readiness.conventions import health
from waiter.rules import status


def without_bystanders(obj: Json) -> Json:
    """Their entries are left out where another controller has accepted the object."""
    top = mapping(obj, "status")
    for key in top:
        entries = mappings(top, key)
        if len(entries) > 1 and (accepting := {_controller(each) for each in entries if _accepts(each)}):
            kept = [each for each in entries if _controller(each) in accepting or not _disowns(each)]
            obj = obj | {"status": obj["status"] | {key: kept}} if len(kept) < len(entries) else obj
    return obj


def _controller(entry: Json) -> str:
    return text(entry, "controllerName")


def _acceptance(entry: Json) -> Json | None:
    return status.find_condition({"status": entry}, "Accepted") if _controller(entry) else None


def _accepts(entry: Json) -> bool:
    return status.condition_value(_acceptance(entry)) == "true"


def _disowns(entry: Json) -> bool:
    return health.is_listed(text(_acceptance(entry), "reason"), "notMine")
