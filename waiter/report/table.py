"""The live table at a terminal. Nothing else imports rich, and the image leaves it out."""

import math
from contextlib import suppress

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from waiter.base.durations import format_duration
from waiter.engine.model import Sighting
from waiter.report import summary
from waiter.report.text import printable
from waiter.rules.verdict import State

_COLOURS = {State.FAILED: "bold red", State.PENDING: "yellow", State.READY: "green"}
_NARROW = 70
_MANY = 500


class LiveTable:
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._live.start()

    def show(self, lines: list[Sighting], left: float) -> float:
        """Return when to draw again."""
        groups = sorted(summary.grouped(lines), key=lambda group: list(State).index(group[0].verdict.state))
        is_narrow = self._console.width < _NARROW
        room = max((self._console.height - 4) // (2 if is_narrow else 1), 1)
        remains = f", {format_duration(math.ceil(left))} left" if math.isfinite(left) else ""
        foot = summary.counts(lines) + remains + (f" ({len(groups) - room} rows not shown)" if groups[room:] else "")
        body = _stacked(groups[:room]) if is_narrow else _columns(groups[:room], self._console.width)
        with suppress(OSError):
            self._live.update(Group(body, _line(foot, "bold")), refresh=True)
        return 0.25 if len(lines) < _MANY else 2.0

    def print_above(self, line: str) -> None:
        with suppress(OSError):
            self._console.print(Text(line), soft_wrap=True)

    def close(self) -> None:
        with suppress(OSError):
            self._live.stop()


def _line(said: str, style: str = "") -> Text:
    """Text, and never markup."""
    return Text(printable(said), style, no_wrap=True, overflow="ellipsis")


def _cells(group: list[Sighting]) -> tuple[Text, Text, Text, Text]:
    first = group[0]
    name = summary.name_of(group) if len(group) == 1 else f"{len(group)} of kind {first.subject.kind}"
    lasted = format_duration(math.floor(first.lasted or 0))
    return (
        _line(summary.label(first), _COLOURS[first.verdict.state]),
        _line(name),
        _line(lasted, "dim"),
        _line(summary.reason_of(group)),
    )


def _columns(groups: list[list[Sighting]], width: int) -> Table:
    table = Table(box=None, expand=True, pad_edge=False, header_style="bold")
    table.add_column("STATE", no_wrap=True)
    table.add_column("TARGET", no_wrap=True, max_width=width * 2 // 5)
    table.add_column("FOR", no_wrap=True, justify="right")
    table.add_column("REASON", no_wrap=True, ratio=1)
    for group in groups:
        table.add_row(*_cells(group))
    return table


def _stacked(groups: list[list[Sighting]]) -> Group:
    rows = []
    for state, name, lasted, reason in map(_cells, groups):
        rows += [_line(" ").join([state, lasted, name]), _line("  ") + reason]
    return Group(*rows)
