"""Runs a command and returns its exit code."""

import gc
import importlib

from waiter.base.errors import InputError, as_a_bug
from waiter.cli.options import Options, parse_options
from waiter.engine.model import End, Outcome
from waiter.engine.session import Inbox, Session, UnfinishedError
from waiter.report.output import Reporter

BAD_INPUT = 2
_EXIT_CODES = {End.READY: 0, End.NOT_READY: 1, End.FAILED: 3, End.REFUSED: 4, End.SIGNALLED: 128}


def run(argv: list[str], started: float, inbox: Inbox) -> int:
    gc.disable()  # imports make many objects and no garbage
    reporter = Reporter()
    options = Options()
    try:
        options = parse_options(argv)
        reporter = Reporter(json_logs=options.log_format == "json", output=options.output, verbose=options.verbose)
        # Each command is imported only when it is used: `check` has no need of the Kubernetes client.
        command = importlib.import_module(f"waiter.cli.{options.command.replace('-', '_')}")
        gc.freeze()
        gc.enable()
        outcome: Outcome = command.run(options, Session(started, inbox, reporter), reporter)
    except UnfinishedError as unfinished:
        outcome = unfinished.outcome
        reporter.finished(outcome)
    except InputError as error:
        reporter.gave_up(str(error))
        return BAD_INPUT
    except Exception as error:
        reporter.gave_up(as_a_bug(error))
        outcome = Outcome(End.NOT_READY, [])
    # `rbac` takes the flags of a wait too, but its exit code says whether it has printed the roles.
    is_only_a_report = vars(options).get("report_only") and options.command != "rbac" and not outcome.signal
    return 0 if is_only_a_report or outcome.is_excused else _EXIT_CODES[outcome.end] + outcome.signal
