"""waiter why"""

from contextlib import suppress

from waiter.base.errors import InputError
from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.diagnosis.hooks import Hook, Hooks
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session
from waiter.kube.errors import ApiError
from waiter.plan.release import Record
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.report.text import as_json_text, printable

_GONE = "A hook leaves nothing if it passes, if Helm could not create it, or once it is cleaned up."


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    session.timeout = options.timeout or 0
    sources = Sources(options, session)
    hooks, records = Hooks(sources.client, sources.namespace), sources.records

    def look() -> tuple[list[Hook], Record | None]:
        record = None
        with suppress(ApiError, InputError):
            record = records.open(None)
        return hooks.of_release(options.release, record), record

    found, record = session.fetch(Subject("", "hooks of release", sources.namespace, options.release), look)
    if options.output == "json":
        listed = [
            {"name": each.name, "stage": each.stage, "state": each.state, "summary": "\n".join(each.said)}
            for each in found
        ]
        print_result(as_json_text({"hooks": listed}) + "\n")
        return Outcome(End.READY, [])
    rows = []
    for each in found:
        rows += [f"{each.state}: {each.kind} {each.name} (stage {each.stage})", *(f"  {line}" for line in each.said)]
    if not rows:
        status = (
            f"Helm marks revision {record.revision} as {record.status}." if record else "Helm's record cannot be read."
        )
        rows = [f"Release {options.release} has no waiter hook in namespace {sources.namespace}. {_GONE} {status}"]
    print_result("".join(f"{printable(row)}\n" for row in rows))
    return Outcome(End.READY, [])
