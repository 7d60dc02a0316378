"""Runs a command and returns its exit code."""

import gc
import importlib
import traceback

from waiter.base.errors import InputError
from waiter.cli.options import parse_options
from waiter.engine.model import End, Outcome
from waiter.engine.session import Inbox, Session, UnfinishedError
from waiter.report.output import Reporter

BAD_INPUT = 2
_EXIT_CODES = {End.READY: 0, End.NOT_READY: 1, End.FAILED: 3, End.REFUSED: 4, End.SIGNALLED: 128}


def run(argv: list[str], started: float, inbox: Inbox) -> int:
    gc.disable()  # imports make many objects and no garbage
    reporter = Reporter()
    try:
        options = parse_options(argv)
        reporter = Reporter(
            json_logs=options.log_format == "json", json_output=options.output == "json", verbose=options.verbose
        )
        # Each command is imported only when it is used: `check` has no need of the Kubernetes client.
        command = importlib.import_module(f"waiter.cli.{options.command}")
        gc.freeze()
        gc.enable()
        outcome: Outcome = command.run(options, Session(started, inbox, reporter), reporter)
    except UnfinishedError as unfinished:
        outcome = unfinished.outcome
        reporter.finished(outcome)
    except InputError as error:
        reporter.gave_up(str(error))
        return BAD_INPUT
    except Exception as error:  # its text is left out, since it might quote a Secret
        place = traceback.extract_tb(error.__traceback__)[-1]
        reporter.gave_up(f"a bug in the waiter: {type(error).__name__} at {place.filename}:{place.lineno}")
        return _EXIT_CODES[End.NOT_READY]
    return _EXIT_CODES[outcome.end] + outcome.signal
