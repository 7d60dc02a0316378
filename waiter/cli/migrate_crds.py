"""waiter migrate-crds"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from waiter.base.errors import InputError
from waiter.base.fields import counted
from waiter.base.timing import MIGRATION_TIMEOUT
from waiter.cli.options import Options
from waiter.cli.sources import context_for
from waiter.crds.migration import Migration
from waiter.crds.stored import UnlistedError
from waiter.engine.model import End, Observation, Outcome, Subject
from waiter.engine.session import NotYetError, Session, UnfinishedError
from waiter.kube.client import Client
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.resources.builtin import CRD
from waiter.rules.verdict import Rule, State, Verdict
from waiter.steps.model import Context, Step
from waiter.steps.runner import run_steps
from waiter.steps.writing import Writer
from waiter.targets.model import CRD_TYPE, Target

_NOT_CHANGED = "nothing has been changed. Mend those objects or the CRD or, to give that data up, pass --allow-loss"
_NOT_TRIMMED = "storedVersions is as it was, and the command can be run again"


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    names = [Target(CRD_TYPE, name).name for name in dict.fromkeys(options.names)]
    timeout = options.timeout or MIGRATION_TIMEOUT
    step = _Migrate(names=names, timeout=timeout, allowed=options.allow_loss, dry_run=options.dry_run)
    return run_steps([step], context_for(options, session, reporter))


@dataclass(kw_only=True)
class _Migrate(Step):
    names: list[str]
    timeout: float
    allowed: Collection[str]
    dry_run: bool

    def take(self, context: Context) -> Outcome:
        session = context.session
        client = context.connection.client
        migrations = [session.fetch(_subject(name), partial(_read, client, name)) for name in self.names]
        checked = (each for each in migrations if each.name not in self.allowed)
        if refusals := [line for each in checked for line in _run(each, each.find_losses, session)]:
            return Outcome(End.FAILED, refusals, notes=(_NOT_CHANGED,))
        for each in migrations:
            if self.dry_run:
                print_result(f"{each.name}: every object would keep its data in {each.storage} (dry run)\n")
            elif failures := _run(each, each.rewrite, session):
                return Outcome(End.FAILED, failures, notes=(_NOT_TRIMMED,))
            else:
                print_result(f"{each.name}: rewrote {counted(each.rewritten, 'object')}; all are in {each.storage}\n")
        return Outcome(End.READY, [])


def _subject(name: str) -> Subject:
    return Subject(CRD.api_version, CRD.kind, "", name)


def _read(client: Client, name: str) -> Migration:
    if crd := client.find(CRD, "", name):
        return Migration(client, crd)
    raise InputError(f"there is no CRD {name}")


def _run(migration: Migration, work: Callable[[], list[str]], session: Session) -> list[Observation]:
    """After an outage it starts again, until the deadline."""
    subject = _subject(migration.name)
    writer = Writer(session)
    problems: list[str] = []

    def attempt() -> None:
        try:
            problems[:] = work()
        except UnlistedError as error:
            if error.forbidden:
                raise error.forbidden from None
            problems[:] = [f"its objects cannot be listed: {error}"]

    try:
        while error := writer.attempt(subject, attempt):
            if error.refused:
                refusal = Verdict(State.PENDING, str(error), hint=error.hint)
                raise UnfinishedError(Outcome(End.REFUSED, [Observation(subject, refusal)]))
            writer.back_off(subject, error)
    except UnfinishedError as unfinished:
        progress = NotYetError(f"it has rewritten {counted(migration.rewritten, 'object')}", _NOT_TRIMMED)
        raise unfinished.with_reason(subject, progress) from None
    return [Observation(subject, Verdict(State.FAILED, each, Rule.GUARD)) for each in problems]
