"""A sign of health or of trouble, and its weight."""

from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from waiter.base.fields import Json, text
from waiter.readiness.conventions.vocabulary import (
    Role,
    Tone,
    is_one_off,
    role,
    tone,
    words,
)
from waiter.rules.verdict import Condition, Field

_PHASE_WORDS = ("phase", "state", "status", "health", "stage", "result", "outcome", "verdict")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
CONDITION_KEYS = ("conditions", "condition")
COUNTED = ("ready", "available", "healthy")
UPDATED = ("updated", "uptodate")


class Weight(IntEnum):
    """The lowest that is present decides."""

    TROUBLE = 0
    SUMMARY = 1  # the operator's own word that the whole object is ready
    DOUBT = 2  # trouble, unless there is such a word
    PHASE = 3  # a good phase
    UNCLEAR = 4  # a phase that nothing understands
    HEALTH = 5  # any other sign of health
    HINT = 6  # signs that add up to health, though more may still come


class Source(Enum):
    CONDITION = auto()
    FIELD = auto()  # a phase, a flag or an error
    COUNTER = auto()


class Sign(NamedTuple):
    weight: Weight
    read: Field | Condition
    reason: str
    condition: Json | None = None
    name: str = ""
    """The type of the condition, or the key of the field."""
    said: str = ""
    """The reason of the condition, or the text of the field."""
    source: Source = Source.FIELD
    nested: bool = False

    @property
    def healthy(self) -> bool:
        return self.weight in (Weight.SUMMARY, Weight.PHASE, Weight.HEALTH, Weight.HINT)


@lru_cache(maxsize=4096)
def names_a_phase(key: str) -> bool:
    return any(word in _PHASE_WORDS for word in words(key)[-1:])


def when_true(meaning: Role | None, name: str, kind: str) -> Weight | None:
    if meaning is Role.WHOLE and is_one_off(kind) and tone(name, kind) is Tone.BUSY:
        return None
    return {Role.SUMMARY: Weight.SUMMARY, Role.WHOLE: Weight.HEALTH}.get(meaning) if meaning else None


def when_not_true(meaning: Role, name: str, excusable: bool) -> Weight:
    idle = words(name)[-1] == "active"  # as in KEDA, where it follows the load
    return Weight.DOUBT if meaning is not Role.SUMMARY and (excusable or idle) else Weight.TROUBLE


def weigh_flag(name: str, value: bool, kind: str) -> Weight | None:
    meaning = role(name, kind)
    if meaning in (Role.NEGATIVE, Role.BUSY):
        return Weight.TROUBLE if value else None
    if meaning is None:
        return None
    return when_true(meaning, name, kind) if value else when_not_true(meaning, name, excusable=meaning is Role.PART)


def as_flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else _FLAGS.get(text(value).lower())
