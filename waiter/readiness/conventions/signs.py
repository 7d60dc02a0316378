"""A sign of trouble, and how grave it is."""

from enum import IntEnum
from typing import NamedTuple

from waiter.base.fields import Json
from waiter.readiness.conventions.words import BAD_NEWS, Role, has, role, words
from waiter.rules.verdict import Condition, Field


class Weight(IntEnum):
    GRAVE = 1
    MINOR = 2  # the operator's own word that the whole is ready outweighs it


class Trouble(NamedTuple):
    weight: Weight
    read: Field | Condition
    reason: str
    name: str = ""
    """The type of the condition, or the key of the field."""
    said: str = ""
    """The reason of the condition, or the text of the field."""
    condition: Json | None = None
    is_nested: bool = False


def when_not_true(meaning: Role, name: str, *, excusable: bool) -> Weight:
    is_idle = words(name)[-1] == "active"  # as in KEDA, where it follows the load
    return Weight.MINOR if meaning is not Role.SUMMARY and (excusable or is_idle) else Weight.GRAVE


def weigh_flag(name: str, value: bool, kind: str) -> Weight | None:
    if has(words(name), "settings") and "not" not in words(name):
        return None
    meaning = role(name, kind)
    if meaning in BAD_NEWS:
        return Weight.GRAVE if value else None
    return when_not_true(meaning, name, excusable=meaning is Role.PART) if meaning and not value else None
