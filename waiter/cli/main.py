"""Runs a command and returns its exit code."""

import importlib

from waiter.cli.options import parse_options
from waiter.engine.model import End, Outcome
from waiter.engine.session import Inbox, Session, UnfinishedError
from waiter.errors import InputError
from waiter.report.output import Reporter

BAD_INPUT = 2
_EXIT_CODES = {End.READY: 0, End.NOT_READY: 1, End.FAILED: 3, End.REFUSED: 4, End.SIGNALLED: 128}


def run(argv: list[str], started: float, inbox: Inbox) -> int:
    reporter = Reporter()
    try:
        options = parse_options(argv)
        reporter = Reporter(
            json_logs=options.log_format == "json", json_output=options.output == "json", verbose=options.verbose
        )
        # Each command is imported only when it is used: `check` has no need of the Kubernetes client.
        command = importlib.import_module(f"waiter.cli.{options.command}")
        outcome: Outcome = command.run(options, Session(started, inbox, reporter), reporter)
    except UnfinishedError as unfinished:
        outcome = unfinished.outcome
        reporter.finished(outcome)
    except InputError as error:
        reporter.refused_input(str(error))
        return BAD_INPUT
    return _EXIT_CODES[outcome.end] + outcome.signal
