"""waiter wait"""

import socket
import time
from dataclasses import replace

from waiter.base.durations import format_duration
from waiter.beneath.diagnosis import Found
from waiter.beneath.feeds import MOST_NAMESPACES_APART, Reach
from waiter.beneath.tracker import Tracker
from waiter.cli.options import Options
from waiter.cli.reporting import finish, open_channels
from waiter.cli.sources import Sources
from waiter.diagnosis import events
from waiter.engine.model import End, Feed, Outcome, Sighting
from waiter.engine.session import FINISHING, OVERTIME, Session, UnfinishedError
from waiter.feeds.admits import AdmitsFeed
from waiter.feeds.cluster import Cluster
from waiter.feeds.objects import object_feeds
from waiter.feeds.served import served_feeds
from waiter.plan.model import Preexisting
from waiter.plan.plan import Plan
from waiter.report import summary
from waiter.report.output import Reporter

_EVENTS_OVERTIME = 0.5
"""The Events come after the diagnosis, and must leave a throttled pod the time to report within a second."""
_NO_DIAGNOSIS = (
    "to see the cause beneath these objects, grant what `waiter rbac --diagnose` prints: in the chart, rbac.diagnose"
)
_CANNOT_GIVE_UP = (
    "giveUpAfter cannot work, since pods or their controllers may not be read, so the whole timeout may be used: "
    "grant what `waiter rbac --diagnose` prints"
)


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    sources = Sources(options, session)
    try:
        plan = sources.plan()
        past = sources.past() if plan.preexisting is Preexisting.WARN else None
    except UnfinishedError as unfinished:
        channels = open_channels(sources, reporter, "waiting for its sources")
        return finish(unfinished.outcome, sources, reporter, channels)
    count = len(plan.targets)
    opening = f"waiting up to {format_duration(plan.timeout)} for {count} target{'s' * (count != 1)}"
    reporter.log.info(opening)
    warnings = [*plan.warnings, *(past.warnings if past else ())]
    for warning in warnings:
        reporter.log.warning("warning", reason=warning)
    channels = open_channels(sources, reporter, opening)

    def diagnosed(causes: Found) -> None:
        reporter.diagnosed(causes)
        if channels:
            channels.diagnosed(causes)
        is_blind = plan.give_up_after is not None and any(feed.is_refused for feed in tracker.feeds.of_rollouts())
        if is_blind and _CANNOT_GIVE_UP not in warnings:
            warnings.append(_CANNOT_GIVE_UP)
            reporter.log.warning("warning", reason=_CANNOT_GIVE_UP)

    if channels:
        session.on_news = channels.note
    is_wide = len({target.namespace for target in plan.targets}) > MOST_NAMESPACES_APART
    reach = Reach(sources.namespace, socket.gethostname(), is_wide)
    tracker = Tracker(sources.client, sources.discovery, diagnosed, reach, past, plan.give_up_after)
    reporter.go_live()
    of_passing = events.OfPassing(sources.client)
    session.on_confirming = of_passing.ask_early
    outcome = session.run(_feeds(sources, plan), plan.stable_for, tracker)
    outcome = outcome._replace(warnings=(*warnings, *tracker.warnings))
    if outcome.end is End.READY:
        outcome = _with_warnings(outcome, of_passing, session.deadline)
    else:
        outcome = _explained(outcome, sources, tracker)
    return finish(outcome, sources, reporter, channels)


def _feeds(sources: Sources, plan: Plan) -> list[Feed]:
    cluster = Cluster(
        sources.client,
        sources.discovery,
        plan.clues,
        frozenset(each.name for each in plan.targets),
        bool(sources.hook.name),
    )
    return [
        *object_feeds(cluster, plan.streams()),
        *(AdmitsFeed(cluster, target) for target in plan.targets if target.admits is not None),
        *served_feeds(cluster, [target for target in plan.targets if target.needs_only_discovery]),
    ]


def _with_warnings(outcome: Outcome, of_passing: events.OfPassing, deadline: float) -> Outcome:
    budget = min(FINISHING / 3, deadline + OVERTIME / 2 - time.monotonic())
    said = of_passing.since_the_spec(outcome.lines, budget)

    def warned(line: Sighting) -> Sighting:
        if not (found := said.get(line.subject.uid)):
            return line
        warning = "; ".join(filter(None, (line.verdict.warning, *(f"Warning Event {each}" for each in found))))
        return line._replace(verdict=replace(line.verdict, warning=warning), events=found)

    return outcome._replace(lines=list(map(warned, outcome.lines)))


def _explained(outcome: Outcome, sources: Sources, tracker: Tracker) -> Outcome:
    shown = [group[0].subject for group in summary.bad_news(outcome)[: summary.MOST_ALONE]]
    left = sources.session.deadline + _EVENTS_OVERTIME - time.monotonic()
    said, causes = {} if outcome.signal else events.of_unready(sources.client, shown, left), tracker.diagnosis.found

    def explained(line: Sighting) -> Sighting:
        verdict = line.verdict
        if not verdict.hint and (hint := tracker.diagnosis.hint_for(line)):
            verdict = replace(verdict, hint=hint)
        return line._replace(
            verdict=verdict, events=said.get(line.subject.uid, ()), causes=causes.get(line.subject, ())
        )

    lines = list(map(explained, outcome.lines))
    return outcome._replace(lines=lines, notes=(_NO_DIAGNOSIS,) if tracker.feeds.workloads_are_refused() else ())
