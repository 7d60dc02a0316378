"""The start and the end of a wait or a guard, in the log and in the channels that the document asks for."""

import time
from functools import partial

from waiter.base.timing import FINISHING, OVERTIME
from waiter.cli.sources import Sources
from waiter.engine.model import End, Outcome
from waiter.report.channels import Channels
from waiter.report.output import Reporter

_ONLY_A_REPORT = "reportOnly is set, so the exit code is 0 all the same"


def open_channels(sources: Sources, reporter: Reporter, opening: str) -> Channels | None:
    if not (sources.report.events or sources.report.job_status):
        return None
    warn = partial(reporter.log.warning, "cannot report to the cluster")
    channels = Channels(
        sources.client, sources.report, sources.namespace, sources.hook.stage, lambda said: warn(reason=said)
    )
    channels.begin(opening)
    return channels


def finish(outcome: Outcome, sources: Sources, reporter: Reporter, channels: Channels | None) -> Outcome:
    is_excused = vars(sources.options).get("report_only") and outcome.end not in (End.READY, End.SIGNALLED)
    if is_excused:
        outcome = outcome._replace(warnings=(*outcome.warnings, _ONLY_A_REPORT))
    reporter.finished(outcome)
    if channels:
        now = time.monotonic()
        until = now + OVERTIME if outcome.signal else min(now + FINISHING, sources.session.deadline + OVERTIME)
        channels.end(outcome, until, fails_the_job=outcome.end is not End.READY and not is_excused)
    return outcome
