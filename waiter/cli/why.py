"""waiter why"""

import sys
from contextlib import suppress

from waiter.base.errors import InputError
from waiter.base.fields import text
from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.diagnosis.hooks import Hook, Hooks
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session
from waiter.kube.errors import ApiError
from waiter.report.log import write
from waiter.report.output import Reporter
from waiter.report.text import as_json_text, printable

_NONE = "A hook that passes leaves nothing, and one that fails is kept for a day or until its stage next runs."


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    session.timeout = options.timeout or 0
    sources = Sources(options, session)
    hooks, records = Hooks(sources.client, sources.namespace), sources.records

    def look() -> list[Hook]:
        jobs, recorded = hooks.jobs(), {}
        # The post-renderer can only guess the release's name for its label. The record knows, if it may be read.
        with suppress(ApiError, InputError):
            recorded = record.hooks() if jobs and (record := records.open(None)) else {}
        return [
            hooks.explain(job)
            for job in jobs
            if text(job, "metadata", "labels", "app.kubernetes.io/instance") == options.release
            or text(job, "metadata", "name") in recorded
        ]

    found = session.fetch(Subject("", "hooks of release", sources.namespace, options.release), look)
    if options.output == "json":
        listed = [
            {"name": name, "stage": stage, "state": state, "summary": "\n".join(said)}
            for name, stage, state, said in found
        ]
        write(sys.stdout, as_json_text({"hooks": listed}) + "\n")
    else:
        rows = [
            row
            for each in found
            for row in (f"{each.state}: Job {each.name} (stage {each.stage})", *(f"  {line}" for line in each.said))
        ]
        rows = rows or [f"Release {options.release} has no waiter hook in namespace {sources.namespace}. {_NONE}"]
        write(sys.stdout, "".join(f"{printable(row)}\n" for row in rows))
    return Outcome(End.READY, [])
