"""What is said of one object."""

from dataclasses import dataclass
from enum import StrEnum

EXISTENCE = "metadata.name"
"""The deciding field where all that counts is that the object is there."""


class State(StrEnum):
    """Worst news first."""

    FAILED = "failed"
    PENDING = "pending"
    READY = "ready"


@dataclass(frozen=True, slots=True)
class Verdict:
    state: State
    reason: str
    rule: str = "none"
    field: str = ""
    expected: str = ""
    hint: str = ""
    proven: bool = True
    observed: int | None = None
    """The generation that the deciding conditions say they describe."""
