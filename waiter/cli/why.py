"""waiter why"""

import math
from functools import partial
from typing import NamedTuple

from waiter.base.timing import NOTHING_BEGINS
from waiter.cli.options import Options
from waiter.cli.sources import context_for
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session, UnfinishedError
from waiter.explain.following import LOG_LINES, FollowFeed
from waiter.explain.hooks import Hook, Hooks
from waiter.explain.state import if_readable, status_of, way_out, without_a_hook
from waiter.report import markdown
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.report.text import as_json_text, printable
from waiter.steps.model import Context


class _Explanation(NamedTuple):
    hooks: list[Hook]
    notes: list[str]


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    context = context_for(options, session, reporter)
    followed = _follow(options, context) if options.follow else None
    session.timeout = 0 if followed else options.timeout or 0
    subject = Subject("", "hooks of release", context.connection.namespace, options.release)
    answer = session.fetch(subject, partial(_look, context, followed))
    print_result({"json": _as_json, "markdown": _as_markdown}.get(options.output, _as_text)(answer))
    return Outcome(End.READY, [])


def _look(context: Context, followed: FollowFeed | None) -> _Explanation:
    namespace = context.connection.namespace
    records = context.reader().records
    hooks = Hooks(context.connection.client, namespace)
    record = latest = if_readable(lambda: records.open(None))
    notes = []
    if followed and followed.record:  # --atomic may have rolled it back, or uninstalled it
        record = records.open(followed.record.revision)
        if not record:
            notes.append("Helm has uninstalled the release, as it does under --atomic when an install fails.")
    elif followed and not followed.followed:
        notes.append("No hook has begun: Helm may have failed before it came to one. This is what was there already.")
    found = hooks.list_for(records.release, record)
    if followed:
        found = [each for name, each in followed.followed.items() if all(name != hook.name for hook in found)] + found
    if not found:
        notes.append(without_a_hook(hooks, records, namespace))
    notes.append(status_of(record))
    if record and latest and latest.revision != record.revision:
        notes.append(status_of(latest))
    if latest and (advice := way_out(latest, found, records, namespace)):
        notes.append(advice)
    return _Explanation(found, notes)


def _follow(options: Options, context: Context) -> FollowFeed:
    connection = context.connection
    session = context.session
    session.timeout = math.inf if options.timeout is None else options.timeout
    feed = FollowFeed(
        Subject("", "release", connection.namespace, options.release),
        Hooks(connection.client, connection.namespace, LOG_LINES),
        context.reader().records,
        relay=lambda line: session.inbox.put(partial(context.reporter.relay, line)),
        patience=NOTHING_BEGINS if options.timeout is None else math.inf,
    )
    outcome = session.run([feed])
    if outcome.end is not End.READY:
        raise UnfinishedError(outcome)
    return feed


def _state_of(hook: Hook) -> str:
    return f"{hook.state} in an earlier revision" if hook.is_earlier else hook.state


def _as_json(answer: _Explanation) -> str:
    listed = [
        {"name": each.name, "stage": each.stage, "state": each.state, "summary": "\n".join(each.said)}
        | ({"earlier": True} if each.is_earlier else {})
        for each in answer.hooks
    ]
    return as_json_text({"hooks": listed, "notes": answer.notes}) + "\n"


def _as_markdown(answer: _Explanation) -> str:
    rows = [
        (
            _state_of(each),
            markdown.literal(each.stage),
            markdown.literal(f"{each.kind} {each.name}"),
            markdown.cell([markdown.literal(line) for line in each.said]),
        )
        for each in answer.hooks
    ]
    table = markdown.table(("State", "Stage", "Hook", "It says"), rows) + "\n" if rows else ""
    return table + "".join(f"- {markdown.literal(each)}\n" for each in answer.notes)


def _as_text(answer: _Explanation) -> str:
    rows = []
    for each in answer.hooks:
        rows += [
            f"{_state_of(each)}: {each.kind} {each.name} (stage {each.stage})",
            *(f"  {line}" for line in each.said),
        ]
    return "".join(f"{printable(row)}\n" for row in (*rows, *answer.notes))
