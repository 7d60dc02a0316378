"""waiter wait"""

from dataclasses import replace

from waiter.base.durations import format_duration
from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.engine.model import End, Feed, Outcome
from waiter.engine.session import Session
from waiter.feeds.admits import AdmitsFeed
from waiter.feeds.cluster import Cluster
from waiter.feeds.events import warnings
from waiter.feeds.objects import ObjectFeed
from waiter.feeds.served import ServedFeed
from waiter.kube.discovery import Discovery
from waiter.report import summary
from waiter.report.output import Reporter


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    sources = Sources(options, session)
    plan = sources.plan()
    cluster = Cluster(sources.client, Discovery(sources.client), plan.clues)
    feeds: list[Feed] = [ObjectFeed(cluster, stream) for stream in plan.streams()]
    feeds += [AdmitsFeed(cluster, target) for target in plan.targets if target.admits is not None]
    if served := [target for target in plan.targets if target.needs_only_discovery]:
        feeds.append(ServedFeed(cluster, served))
    count = len(plan.targets)
    reporter.log.info(f"waiting up to {format_duration(plan.timeout)} for {count} target{'s' * (count != 1)}")
    outcome = session.run(feeds, plan.stable_for)
    if outcome.end not in (End.READY, End.SIGNALLED):
        events = warnings(
            sources.client, (group[0].subject for group in summary.bad_news(outcome)[: summary.MOST_ALONE])
        )
        outcome = replace(
            outcome, lines=[line._replace(events=events.get(line.subject.uid, ())) for line in outcome.lines]
        )
    reporter.finished(outcome)
    return outcome
