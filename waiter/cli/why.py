"""waiter why"""

import math
from contextlib import suppress
from functools import partial

from waiter.base.errors import InputError
from waiter.cli.options import Options
from waiter.cli.sources import context_for
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session, UnfinishedError
from waiter.explain.following import LOG_LINES, FollowFeed
from waiter.explain.hooks import Hook, Hooks
from waiter.helm.record import Record
from waiter.helm.records import Records
from waiter.kube.errors import ApiError
from waiter.report import markdown
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.report.text import as_json_text, printable
from waiter.steps.model import Context

_GONE = "A hook leaves nothing if it passes, if Helm could not create it, or once it is cleaned up."


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    session.timeout = options.timeout or 0
    context = context_for(options, session, reporter)
    sources = context.connection
    hooks, records = Hooks(sources.client, sources.namespace), context.reader().records
    followed = _follow(options, context) if options.follow else []
    subject = Subject("", "hooks of release", sources.namespace, options.release)
    found, record = session.fetch(subject, partial(_look, hooks, records))
    if record and record.status == "deployed":  # Helm has removed those that passed
        gone = [each for each in followed if each.name not in {hook.name for hook in found}]
        found = [*(each._replace(state="passed", said=[]) for each in gone), *found]
    status = f"Helm marks revision {record.revision} as {record.status}." if record else "Helm's record cannot be read."
    no_hook = f"Release {options.release} has no waiter hook in namespace {sources.namespace}. {_GONE} {status}"
    if options.output == "json":
        print_result(_as_json(found))
    elif options.output == "markdown":
        print_result(_as_markdown(found) if found else f"{markdown.literal(no_hook)}\n")
    else:
        print_result(_as_text(found) if found else f"{printable(no_hook)}\n")
    return Outcome(End.READY, [])


def _look(hooks: Hooks, records: Records) -> tuple[list[Hook], Record | None]:
    record = None
    with suppress(ApiError, InputError):
        record = records.open(None)
    return hooks.of_release(records.release, record), record


def _follow(options: Options, context: Context) -> list[Hook]:
    sources, reporter = context.connection, context.reporter
    hooks, session = Hooks(sources.client, sources.namespace, LOG_LINES), sources.session
    feed = FollowFeed(
        Subject("", "release", sources.namespace, options.release), partial(_look, hooks, context.reader().records)
    )
    session.timeout = math.inf if options.timeout is None else options.timeout
    reporter.go_live()
    outcome = session.run([feed])
    reporter.end_live()
    if outcome.end is not End.READY:
        raise UnfinishedError(outcome)
    session.timeout = 0
    return list(feed.followed.values())


def _as_json(hooks: list[Hook]) -> str:
    listed = [
        {"name": each.name, "stage": each.stage, "state": each.state, "summary": "\n".join(each.said)} for each in hooks
    ]
    return as_json_text({"hooks": listed}) + "\n"


def _as_markdown(hooks: list[Hook]) -> str:
    rows = [
        (
            each.state,
            markdown.literal(each.stage),
            markdown.literal(f"{each.kind} {each.name}"),
            "<br>".join(map(markdown.literal, each.said)),
        )
        for each in hooks
    ]
    return markdown.table(("State", "Stage", "Hook", "It says"), rows)


def _as_text(hooks: list[Hook]) -> str:
    rows = []
    for each in hooks:
        rows += [f"{each.state}: {each.kind} {each.name} (stage {each.stage})", *(f"  {line}" for line in each.said)]
    return "".join(f"{printable(row)}\n" for row in rows)
