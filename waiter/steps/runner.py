"""Takes the steps in turn until one does not pass, and reports on them as one."""

import time
from collections.abc import Sequence

from waiter.base.errors import InputError
from waiter.base.timing import FINISHING, OVERTIME
from waiter.engine.model import End, Outcome, Sighting, Subject
from waiter.engine.session import UnfinishedError
from waiter.rules.verdict import State, Verdict
from waiter.steps.model import Context, Step

_ONLY_A_REPORT = "reportOnly is set, so the exit code is 0 all the same"


def run_steps(steps: Sequence[Step], context: Context) -> Outcome:
    session, whole = context.session, Outcome(End.READY, [])
    began = session.started
    for step in steps:
        if step.timeout is not None and step is steps[0]:
            session.timeout = step.timeout  # the first runs from the start of the process
        elif step.timeout is not None:
            session.allow(step.timeout)
        outcome = _take(step, context)
        whole = outcome._replace(
            lines=whole.lines + outcome.lines,
            warnings=tuple(dict.fromkeys((*whole.warnings, *outcome.warnings))),
            notes=(*whole.notes, *outcome.notes),
            elapsed=session.started - began + (outcome.elapsed or time.monotonic() - session.started),
        )
        if outcome.end is not End.READY:
            is_only_a_report = (context.report_only or step.report_only) and not step.protects_data
            if is_only_a_report and not outcome.signal:
                whole = whole._replace(is_excused=True, warnings=(*whole.warnings, _ONLY_A_REPORT))
            break
    context.reporter.finished(whole)
    _tell_the_cluster(whole, context)
    return whole


def _take(step: Step, context: Context) -> Outcome:
    try:
        return step.take(context)
    except UnfinishedError as unfinished:
        return unfinished.outcome
    except InputError as error:
        refusal = Sighting(Subject("", "input"), Verdict(State.FAILED, str(error)))
        _tell_the_cluster(Outcome(End.FAILED, [refusal]), context)
        raise


def _tell_the_cluster(outcome: Outcome, context: Context) -> None:
    context.open_channels("it has begun")
    if context.channels:
        now = time.monotonic()
        until = now + OVERTIME if outcome.signal else min(now + FINISHING, context.session.deadline + OVERTIME)
        context.channels.end(outcome, until, fails_the_job=outcome.end is not End.READY and not outcome.is_excused)
