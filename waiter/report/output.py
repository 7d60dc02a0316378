"""Writing to standard error, standard output and the termination message."""

import json
import math
import os
import sys
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from typing import Any, TextIO

import structlog

from waiter.base.durations import format_duration
from waiter.base.fields import listing
from waiter.engine.model import End, Outcome, Sighting, Subject
from waiter.report import summary
from waiter.rules.verdict import State

TERMINATION_LOG = "/dev/termination-log"


def write(stream: TextIO | None, said: str) -> None:
    """A reader that has gone away must not change the exit code."""
    with suppress(OSError, ValueError):
        if stream:
            stream.buffer.write(said.encode(errors="backslashreplace"))
            stream.buffer.flush()


class _Stderr:
    def msg(self, line: str) -> None:
        write(sys.stderr, line + "\n")

    debug = info = warning = error = msg


def _as_text(_: object, level: str, event: MutableMapping[str, Any]) -> str:
    about = ": ".join(filter(None, (event.get("object"), event.get("reason"))))
    label = "warning: " if level == "warning" else ""
    return summary.printable(f"{event['timestamp'][11:19]} {label}{event['event']}{about and ': '}{about}")


class Reporter:
    def __init__(self, *, json_logs: bool = False, json_output: bool = False, verbose: bool = False) -> None:
        self._json_logs, self._json_output, self._verbose = json_logs, json_output, verbose
        self._troubles: dict[str, int] = {}
        self.log = structlog.wrap_logger(
            _Stderr(),
            processors=[
                structlog.processors.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.JSONRenderer() if json_logs else _as_text,
            ],
            wrapper_class=structlog.make_filtering_bound_logger("debug" if verbose else "info"),
        ).bind()

    def changed(self, lines: list[Sighting]) -> None:
        groups = [[line] for line in lines] if self._verbose else summary.grouped(lines)
        for group in groups:
            verdict = group[0].verdict
            self.log.info(
                verdict.state.value, object=summary.name_of(group), reason=summary.reason_of(group), rule=verdict.rule
            )

    def troubled(self, subjects: Sequence[Subject], message: str) -> None:
        # When the server is down, every stream says the same.
        count = self._troubles[message] = self._troubles.get(message, 0) + 1
        log = self.log.warning if count <= 3 else self.log.debug
        log("retrying", object=listing([str(subject) for subject in subjects], 3), reason=message)

    def progress(self, lines: list[Sighting], left: float) -> None:
        self._troubles.clear()
        groups = summary.grouped([line for line in lines if line.verdict.state is not State.READY])
        pending = [f"{summary.name_of(group)}: {summary.reason_of(group)}" for group in groups]
        remains = f", {format_duration(left)} left" if math.isfinite(left) else ""
        self.log.info(f"still waiting{remains} ({summary.counts(lines)})", reason=listing(pending, 3))

    def finished(self, outcome: Outcome) -> None:
        full, short = summary.summaries(outcome)
        self._conclude(full, short, good=outcome.end is End.READY)
        if self._json_output:
            self.checked(outcome)

    def checked(self, outcome: Outcome) -> None:
        write(
            sys.stdout, json.dumps(summary.as_json(outcome)) + "\n" if self._json_output else summary.as_table(outcome)
        )

    def gave_up(self, message: str) -> None:
        said = f"waiter: error: {summary.printable(message)}\n"
        self._conclude(said, said, good=False)

    def _conclude(self, full: str, short: str, *, good: bool) -> None:
        with suppress(OSError):
            descriptor = os.open(TERMINATION_LOG, os.O_WRONLY | os.O_TRUNC)
            os.write(descriptor, short.encode()[: summary.TERMINATION_BYTES].decode(errors="ignore").encode())
            os.close(descriptor)
        if self._json_logs:
            (self.log.info if good else self.log.error)("summary", summary=full.rstrip())
        else:
            write(sys.stderr, full)
