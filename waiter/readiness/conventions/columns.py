"""Signs from a CRD's printer columns, which show what its authors think matters."""

from collections.abc import Iterator

from waiter.base.fields import Json, show, text
from waiter.readiness.conventions import signs, values
from waiter.readiness.conventions.signs import Sign, Weight
from waiter.readiness.conventions.vocabulary import Role, is_whole, role, words
from waiter.resources.types import Columns
from waiter.rules import status
from waiter.rules.verdict import Field


def column_signs(obj: Json, columns: Columns, *, only_trouble: bool) -> Iterator[Sign]:
    for name, value in columns:
        field = Field(f"column {name}")
        if value is None or value == "":
            if words(name) == ("ready",):
                yield Sign(Weight.DOUBT, field, f"the CRD's {name} column is empty")
            continue
        weight = _weigh(name, value, text(obj, "kind"))
        if weight is None or weight is Weight.UNCLEAR:
            continue
        sign = Sign(weight, field, f"the CRD's {name} column is {show(value)}", name=name, said=show(value))
        if only_trouble and (weight is not Weight.TROUBLE or _explains_a_condition(obj, value)):
            continue
        if _occurs_in(obj.get("status"), value):  # or else the column shows the spec
            yield sign


def _weigh(name: str, value: object, kind: str) -> Weight | None:
    if (flag := signs.as_flag(value)) is not None:
        return signs.weigh_flag(name, flag, kind)
    if role(name, kind) is not Role.SUMMARY and not (signs.names_a_phase(name) and is_whole(words(name), kind)):
        return None
    if 0 < len(words(text(value))) <= 3:  # anything longer is a message
        return values.weigh_phase(text(value), kind, main=True)
    return None if words(text(value)) else values.weigh_ratio(text(value))


def _explains_a_condition(obj: Json, value: object) -> bool:
    """The conventions have weighed that condition by its status, which says more than its wording."""
    return any(value in (each.get("reason"), each.get("message")) for each in status.conditions(obj.get("status")))


def _occurs_in(node: object, value: object) -> bool:
    if isinstance(node, dict | list):
        return any(_occurs_in(child, value) for child in (node.values() if isinstance(node, dict) else node))
    return show(node) == show(value)
