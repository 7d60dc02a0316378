"""waiter guard"""

from waiter.cli.options import Options, flags_of
from waiter.cli.reporting import finish, open_channels
from waiter.cli.sources import Sources
from waiter.engine.model import Outcome
from waiter.engine.session import Session
from waiter.helm.record import POLICY
from waiter.plan.plan import timeout_of
from waiter.report.output import Reporter
from waiter.steps.guard import GuardFeed


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    session.timeout = timeout_of([], flags_of(options))
    sources = Sources(options, session)
    if options.configmap:
        sources.report = sources.config_map(options.configmap).report or sources.report
    channels = open_channels(sources, reporter, "checking that this upgrade deletes no CRD")
    feed = GuardFeed(sources.records, options.revision, options.allow_delete)
    outcome = session.run([feed])
    for name in feed.unkept:
        reason = f"a rollback or an uninstall can delete it with all its objects; add `{POLICY}: keep` to its template"
        reporter.log.warning("not kept", object=f"CustomResourceDefinition {name}", reason=reason)
    return finish(outcome, sources, reporter, channels)
