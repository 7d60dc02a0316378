"""waiter wait"""

import socket

from waiter.base.durations import format_duration
from waiter.base.fields import counted
from waiter.cli.options import Options
from waiter.cli.reporting import finish, open_channels
from waiter.cli.sources import Sources
from waiter.engine.model import End, Feed, Outcome
from waiter.engine.session import Session, UnfinishedError
from waiter.explain import events
from waiter.explain.diagnosis import Diagnosis, Found
from waiter.feeds.admits import AdmitsFeed
from waiter.feeds.cluster import Cluster
from waiter.feeds.objects import object_feeds
from waiter.feeds.served import served_feeds
from waiter.owners.feeds import MOST_NAMESPACES_APART, Feeds, Reach
from waiter.owners.graph import Graph
from waiter.owners.tracker import Tracker
from waiter.plan.model import Preexisting
from waiter.plan.plan import Plan
from waiter.report import summary
from waiter.report.output import Reporter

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
    opening = f"waiting up to {format_duration(plan.timeout)} for {counted(len(plan.targets), 'target')}"
    reporter.log.info(opening)
    warnings = [*plan.warnings, *(past.warnings if past else ())]
    for warning in warnings:
        reporter.log.warning("warning", reason=warning)
    channels = open_channels(sources, reporter, opening)

    def diagnosed(causes: Found) -> None:
        reporter.diagnosed(causes)
        if channels:
            channels.diagnosed(causes)
        is_blind = plan.give_up_after is not None and any(feed.is_refused for feed in feeds.of_rollouts())
        if is_blind and _CANNOT_GIVE_UP not in warnings:
            warnings.append(_CANNOT_GIVE_UP)
            reporter.log.warning("warning", reason=_CANNOT_GIVE_UP)

    if channels:
        session.on_news = channels.note
    is_wide = len({target.namespace for target in plan.targets}) > MOST_NAMESPACES_APART
    reach = Reach(sources.namespace, socket.gethostname(), is_wide)
    graph, feeds = (
        Graph(),
        Feeds(sources.client, sources.discovery, reach, with_rollouts=plan.give_up_after is not None),
    )
    diagnosis = Diagnosis(graph, feeds, diagnosed)
    tracker = Tracker(graph, feeds, diagnosis, past, plan.give_up_after)
    reporter.go_live()
    of_passing = events.OfPassing(sources.client)
    session.on_confirming = of_passing.ask_early
    outcome = session.run(_feeds(sources, plan), plan.stable_for, tracker)
    outcome = outcome._replace(warnings=(*warnings, *tracker.warnings))
    if outcome.end is End.READY:
        outcome = of_passing.added_to(outcome, session.deadline)
    else:
        outcome = diagnosis.explained(outcome, _events(outcome, sources))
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


def _events(outcome: Outcome, sources: Sources) -> dict[str, tuple[str, ...]]:
    if outcome.signal:
        return {}
    shown = [group[0].subject for group in summary.bad_news(outcome)[: summary.MOST_ALONE]]
    return events.of_unready(sources.client, shown, sources.session.deadline)
