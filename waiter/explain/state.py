"""What Helm says of a release, and what to do if that is a dead end."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from waiter.base.errors import InputError
from waiter.base.fields import clip, listing
from waiter.explain.hooks import Hook, Hooks
from waiter.helm.record import Record
from waiter.helm.records import Records
from waiter.kube.errors import ApiError

T = TypeVar("T")
MOST_OPENED = 20
_GONE = "A hook leaves nothing if it passes, if Helm could not create it, or once it is cleaned up."


def if_readable(read: Callable[[], T]) -> T | None:
    """Any other error is for the caller to retry, and must not be taken for a missing record."""
    try:
        return read()
    except InputError:
        return None
    except ApiError as error:
        if not error.is_forbidden:
            raise
        return None


def status_of(record: Record | None) -> str:
    if not record:
        return "Helm's record cannot be read."
    is_plain = record.has_passed or record.is_at_work
    said = "" if is_plain else f": {clip(record.description, 500).rstrip('.')}"
    return f"Helm marks revision {record.revision} (chart {record.chart_version}) as {record.status}{said}."


def without_a_hook(hooks: Hooks, records: Records, namespace: str) -> str:
    """Flux and Pulumi give a release another name than the one that their users wrote."""
    names = set(hooks.releases())
    others = sorted(if_readable(records.names_beside) or (), key=lambda name: records.release not in name)
    for name in others[:MOST_OPENED]:
        record = if_readable(partial(Records(records.client, records.namespace, name).open, None))
        if record and any(each.stage for each in record.hooks()):
            names.add(name)
    beside = sorted(names - {records.release}, key=lambda name: (records.release not in name, name))
    advice = f"These releases have one: {listing(beside, 10)}." if beside else _GONE
    return f"Release {records.release} has no waiter hook in namespace {namespace}. {advice}"


def way_out(record: Record, hooks: Sequence[Hook], records: Records, namespace: str) -> str:
    """Helm leaves a record at work when a hook fails a rollback or an uninstall, and when it is killed."""
    if not record.is_at_work or any(each.is_active for each in hooks):
        return ""

    def helm(verb: str, *more: str) -> str:
        return shlex.join(["helm", verb, records.release, *more, "-n", namespace])

    has_failed = any(each.state == "failed" and not each.is_earlier for each in hooks)
    locked = "The release is locked" if has_failed else "Unless Helm is still running, the release is locked"
    if record.status == "uninstalling":
        keep = helm("rollback", str(record.revision), "--no-hooks")
        return f"{locked}. Mend the cause and run `{helm('uninstall')}` again, or keep the release with `{keep}`."
    asked_for = record.description.removeprefix("Rollback to ")
    revision = asked_for if asked_for.isdigit() else str(records.deployed_before(record.revision) or record.revision)
    return f"{locked}, and Helm refuses every upgrade. To unlock it, run `{helm('rollback', revision, '--no-hooks')}`."
