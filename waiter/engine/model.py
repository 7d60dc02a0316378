"""What feeds tell the engine, and what the engine concludes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from waiter.rules.verdict import State, Verdict


class Subject(NamedTuple):
    """An object, or the place of one that is not there."""

    api_version: str
    kind: str
    namespace: str = ""
    name: str = ""
    uid: str = ""
    selection: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.path}".strip()

    @property
    def path(self) -> str:
        return "/".join(filter(None, (self.namespace, self.name or self.selection)))


class Sighting(NamedTuple):
    """A subject with its verdict: what a feed sends, the ledger keeps and a report shows."""

    subject: Subject
    verdict: Verdict
    slot: Hashable = 0
    """Its place in the feed. A later sighting in the same slot replaces it."""
    version: str = ""
    """Differs whenever the object does."""
    lasted: float | None = None
    events: tuple[str, ...] = ()

    @property
    def identity(self) -> Hashable:
        """Equal for two sightings of a slot only if they saw the same."""
        return self.version, self.verdict.state


class Change(NamedTuple):
    seen: Sequence[Sighting] = ()
    gone: Sequence[Hashable] = ()


class Reading(NamedTuple):
    """The whole of a feed at one moment."""

    seen: Sequence[Sighting]
    follow: Callable[[], Iterator[Change]] | None = None
    """Every change since, in order, with an empty one when a watch opens. Without it the feed is read again."""


class Feed(Protocol):
    @property
    def subjects(self) -> Sequence[Subject]:
        """What to report until the first reading."""

    def read(self, since: float) -> Reading:
        """Read the state, using no answer asked for before the monotonic time `since`. May run in several threads."""


class End(Enum):
    READY = auto()
    NOT_READY = auto()
    FAILED = auto()
    REFUSED = auto()
    SIGNALLED = auto()


@dataclass(frozen=True)
class Outcome:
    end: End
    lines: list[Sighting]
    elapsed: float = 0.0
    signal: int = 0

    @property
    def state(self) -> State:
        return {End.READY: State.READY, End.FAILED: State.FAILED}.get(self.end, State.PENDING)
