"""waiter learn"""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from waiter.base.errors import InputError
from waiter.base.fields import Json
from waiter.base.writing import to_yaml
from waiter.cli.files import read_manifests
from waiter.cli.options import Options, flags_of
from waiter.cli.sources import Sources, context_for
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session
from waiter.feeds.samples import Sample, samples
from waiter.plan.manifests import own_criteria
from waiter.plan.plan import shared_criteria
from waiter.plan.rbac import Known
from waiter.preflight.kinds import custom_types, gated
from waiter.readiness.offline import Definitions
from waiter.readiness.teaching import doubts_about, example_from, is_new
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.report.text import as_json_text
from waiter.resources.builtin import BUILT_IN_GROUPS, plural_of
from waiter.resources.types import TypeName, defined_in, group_of
from waiter.rules.verdict import State

MOST_EXAMPLES = 5
"""For one kind. More would be too much to review."""
MOST_SAID = 10


class _Lesson(NamedTuple):
    examples: list[Json]
    warnings: list[str]
    refusals: list[str]


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    if not (options.filename or options.targets or options.release):
        raise InputError("there is nothing to learn from: give healthy objects, as targets, with -f or with --release")
    session.timeout = 0
    sources, by_kind = Sources(options, context_for(options, session, reporter)), defaultdict(list)
    for sample in (*_saved(sources), *_live(sources)):
        by_kind[sample.resource].append(sample)
    lessons = {resource: _lesson(found) for resource, found in sorted(by_kind.items())}
    overrides = [{"resource": resource, "like": each.examples} for resource, each in lessons.items() if each.examples]
    document = {"overrides": overrides}
    if options.output == "json":
        print_result(as_json_text(document) + "\n")
    else:
        print_result(to_yaml([{"waiter": document} if options.output == "values" else document], compact=True))
    for resource, lesson in lessons.items():
        for warning in lesson.warnings[:MOST_SAID]:
            reporter.log.warning("warning", object=resource, reason=warning)
    if refusals := [said for each in lessons.values() if not each.examples for said in each.refusals[:1]]:
        raise InputError(f"cannot learn from {' | '.join(refusals)}")
    if not overrides:
        said = "every kind is recognised already" if lessons else "there is no custom resource among these"
        reporter.log.info(f"there is nothing to teach: {said}")
    return Outcome(End.READY, [])


def _saved(sources: Sources) -> Iterator[Sample]:
    if not sources.options.filename:
        return
    objects = read_manifests(sources.options, sources.context.session).objects
    known = Known(sources.context.connection.served(custom_types(objects)), defined_in(objects))
    definitions, criteria = Definitions(objects), shared_criteria([], flags_of(sources.options))
    for obj in gated(objects):
        own = own_criteria(obj)
        if group_of(obj) not in BUILT_IN_GROUPS and own and not own.goal:
            found = known.find(TypeName.of(obj))
            resource = found.name if found else f"{plural_of(obj['kind'])}.{group_of(obj)}"
            yield Sample(resource, obj, definitions.judge(obj, criteria))


def _live(sources: Sources) -> list[Sample]:
    options = sources.options
    if not (options.targets or options.release):
        return []
    options.filename = []  # those are examples themselves, and name no targets
    plan = sources.plan(timeout=0)
    connection = sources.context.connection
    return connection.session.fetch(
        Subject("", "examples"), lambda: list(samples(connection.client, connection.discovery, plan, time.monotonic()))
    )


def _lesson(found: list[Sample]) -> _Lesson:
    """Once a kind has examples, they judge all of its objects. So those that are recognised already teach too."""
    lesson = _Lesson([], [], [])
    if all(each.verdict.state is State.READY for each in found):
        return lesson
    is_needed = False
    for _, obj, verdict in sorted(found, key=lambda each: each.verdict.state is State.READY):
        try:
            example = example_from(obj, verdict)
        except InputError as error:
            lesson.refusals.append(f"{Subject.of(obj)}: {error}")
            continue
        is_needed |= verdict.state is not State.READY
        if is_needed and len(lesson.examples) <= MOST_EXAMPLES and is_new(obj, lesson.examples):
            lesson.examples.append(example)
            lesson.warnings.extend(doubts_about(obj, example))
    if len(lesson.examples) > MOST_EXAMPLES:
        lesson.warnings.insert(0, f"its objects differ in more than {MOST_EXAMPLES} ways, and the rest are left out")
        del lesson.examples[MOST_EXAMPLES:]
    if lesson.examples:
        lesson.warnings.extend(f"not learnt from {each}" for each in lesson.refusals)
    return lesson
