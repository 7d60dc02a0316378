"""waiter check"""

from dataclasses import replace

from waiter.base.errors import InputError, at
from waiter.base.fields import text
from waiter.cli.files import read_documents, read_manifests
from waiter.cli.options import Options, flags_of
from waiter.engine.model import End, Outcome, Sighting, Subject
from waiter.engine.session import Session
from waiter.plan.manifests import own_criteria
from waiter.plan.model import shared_criteria
from waiter.readiness.offline import Definitions
from waiter.report.output import Reporter
from waiter.rules.verdict import Rule, State, Verdict


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    flags = flags_of(options)
    if not options.filename:
        raise InputError("there is nothing to check: give -f FILE, or -f - for standard input")
    if "served" in flags.goal.keywords:
        raise InputError("--for=served asks discovery, which needs a cluster")
    shared = shared_criteria(read_documents(options, session), flags)
    objects = read_manifests(options, session)

    def judge_all() -> list[Sighting]:
        definitions, lines = Definitions(objects), []
        for obj in objects:
            subject = Subject(
                obj["apiVersion"], obj["kind"], text(obj, "metadata", "namespace"), text(obj, "metadata", "name")
            )
            with at(str(subject)):
                own = own_criteria(obj)
            if own is None:
                lines.append(Sighting(subject, Verdict(State.READY, "it opts out with waiter/skip", Rule.USER)))
            else:
                criteria = replace(shared, goal=own.goal or shared.goal, fail_on=own.fail_on or shared.fail_on)
                lines.append(Sighting(subject, definitions.judge(obj, criteria)))
        return lines

    lines = session.fetch(Subject("", "input"), judge_all, repeatable=False)
    states = {line.verdict.state for line in lines}
    outcome = Outcome(
        End.FAILED if State.FAILED in states else End.NOT_READY if State.PENDING in states else End.READY, lines
    )
    reporter.checked(outcome)
    return outcome
