"""Takes the steps in turn until one does not pass, and reports on them as one."""

import time
from collections.abc import Sequence

from waiter.base.errors import InputError, as_a_bug
from waiter.base.timing import FINISHING, OVERTIME
from waiter.engine.model import End, Observation, Outcome, Subject
from waiter.engine.session import UnfinishedError
from waiter.rules.verdict import State, Verdict
from waiter.steps.model import Context, Step

_ONLY_A_REPORT = "reportOnly is set, so the exit code is 0 all the same"
_NOT_GATED = "THIS RELEASE IS NOT GATED, and only a loss of data can fail it: {}"
_DO_NOT_UNDO = "DO NOT ROLL BACK OR UNINSTALL: {}"


def run_steps(steps: Sequence[Step], context: Context) -> Outcome:
    session = context.session
    whole = Outcome(End.READY, [])
    began = session.started
    timed = [step for step in steps if step.timeout is not None]
    if timed:
        session.timeout = timed[0].timeout or 0.0  # the first runs from the start of the process
    for step in steps:
        if whole.end is not End.READY and not (whole.is_excused and step.protects_data):
            continue
        if step.timeout is not None and step is not timed[0]:
            session.allow(step.timeout)
        outcome = _take(step, context)
        is_decisive = outcome.end is not End.READY or whole.end is End.READY
        whole = (outcome._replace(is_excused=_is_excused(step, outcome, context)) if is_decisive else whole)._replace(
            lines=whole.lines + outcome.lines,
            warnings=tuple(dict.fromkeys((*whole.warnings, *outcome.warnings))),
            notes=(*whole.notes, *outcome.notes),
            elapsed=session.started - began + (outcome.elapsed or time.monotonic() - session.started),
        )
    if context.at_stake:
        has_failed = whole.end is not End.READY and not whole.is_excused
        said = (_DO_NOT_UNDO if has_failed else _NOT_GATED).format(context.at_stake)
        whole = whole._replace(warnings=(said, *whole.warnings))
    elif whole.is_excused:
        whole = whole._replace(warnings=(*whole.warnings, _ONLY_A_REPORT))
    context.reporter.finished(whole)
    _tell_the_cluster(whole, context)
    return whole


def _is_excused(step: Step, outcome: Outcome, context: Context) -> bool:
    if outcome.end is End.READY or outcome.signal or outcome.prevents_a_loss:
        return False
    return bool(context.at_stake) or ((context.report_only or step.report_only) and not step.protects_data)


def _take(step: Step, context: Context) -> Outcome:
    try:
        return step.take(context)
    except UnfinishedError as unfinished:
        return unfinished.outcome
    except Exception as error:
        said = str(error) if isinstance(error, InputError) else as_a_bug(error)
        outcome = Outcome(End.FAILED, [Observation(Subject("", "input"), Verdict(State.FAILED, said))])
        if context.at_stake:
            return outcome
        _tell_the_cluster(outcome, context)
        raise


def _tell_the_cluster(outcome: Outcome, context: Context) -> None:
    context.open_channels("it has begun")
    if context.channels:
        now = time.monotonic()
        until = now + OVERTIME if outcome.signal else min(now + FINISHING, context.session.deadline + OVERTIME)
        context.channels.end(outcome, until, fails_the_job=outcome.end is not End.READY and not outcome.is_excused)
