"""Before an uninstall: deletes the custom resources that Helm is about to delete, while their operator still runs."""

import shlex
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from waiter.base.fields import listing, text
from waiter.engine.connection import Connection
from waiter.engine.model import End, Outcome, Subject
from waiter.helm.marks import has_helms_marks
from waiter.helm.record import Record, is_kept
from waiter.kube.client import Client, Write, path_of
from waiter.kube.collection import Collection, View
from waiter.kube.errors import ApiError
from waiter.plan.model import By, Part, Release, Target
from waiter.readiness.criteria import Criteria
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.grants import Grant
from waiter.resources.marks import POLICY
from waiter.resources.model import Resource
from waiter.resources.types import TypeName, group_of
from waiter.rules.checks import Goal
from waiter.steps.model import Context, Step
from waiter.steps.wait import cluster_for, plan_of, wait_for
from waiter.steps.writing import Writer


class _Doomed(NamedTuple):
    resource: Resource
    subject: Subject


@dataclass
class Uninstall(Step):
    timeout: float

    def take(self, context: Context) -> Outcome:
        reader, connection = context.reader(), context.connection
        if not (record := reader.record) or record.status != "uninstalling":
            why = f"its record is {record.status}" if record else reader.why_no_record
            return Outcome(
                End.READY, [], warnings=(f"nothing was deleted, since Helm's record is needed for that: {why}",)
            )
        release = Release(context.release, record.namespace, By.RECORD)
        doomed, ungranted = context.session.fetch(
            reader.records.subject(record.revision), partial(_find, record, release, connection)
        )
        writer, deleted = Writer(context.session), []
        for each in doomed:
            if _delete(each, writer, connection.client):
                deleted.append(each)
            else:
                ungranted.add(each.resource.name)
        outcome = self._until_gone(deleted, context)
        if ungranted:
            left = f"left to Helm, since the hook may not delete them: {listing(sorted(ungranted), 10)}"
            outcome = outcome._replace(warnings=(*outcome.warnings, left))
        return outcome if outcome.end is End.READY else outcome._replace(notes=(_way_out(release, record),))

    def _until_gone(self, deleted: list[_Doomed], context: Context) -> Outcome:
        gone = Criteria(Goal.parse(["delete"]))
        targets = [
            Target(TypeName(kind.plural, kind.group), at.name, at.namespace, criteria=gone) for kind, at in deleted
        ]
        plan = plan_of([Part(tuple(targets), self.timeout, may_be_empty=True)], context)
        cluster = cluster_for(plan, context)
        cluster.first_seen.update({(kind.name, at.namespace, at.name): at.uid for kind, at in deleted})
        return wait_for(plan, context, cluster=cluster)


def _find(record: Record, release: Release, connection: Connection) -> tuple[list[_Doomed], set[str]]:
    """With the kinds that may not be listed."""
    since, named = time.monotonic(), defaultdict(set)
    for obj in record.objects():
        # At an uninstall, Helm passes over an object that has a policy of any value.
        if group_of(obj) not in BUILT_IN_GROUPS and not text(obj, "metadata", "annotations", POLICY):
            place = text(obj, "metadata", "namespace") or release.namespace
            named[TypeName.of(obj), place].add(text(obj, "metadata", "name"))
    doomed, ungranted = [], set()
    for (kind, namespace), names in named.items():
        if not (resource := connection.discovery.resolve(kind, since)):
            continue
        try:
            for obj, *_ in Collection(connection.client, resource, namespace, view=View.METADATA).list():
                if text(obj, "metadata", "name") in names and has_helms_marks(obj, release) and not is_kept(obj):
                    doomed.append(_Doomed(resource, Subject.of(obj)))
        except ApiError as error:
            if error.status != 403:
                raise
            ungranted.add(resource.name)
    return doomed, ungranted


def _delete(doomed: _Doomed, writer: Writer, client: Client) -> bool:
    """Return whether the hook may. With the UID, a request that is sent twice cannot hit a successor."""
    resource, subject = doomed
    options = {"preconditions": {"uid": subject.uid}, "propagationPolicy": "Background"}
    path, grant = path_of(resource, subject.namespace, subject.name), Grant(resource, ("delete",), subject.namespace)
    while error := writer.attempt(subject, partial(client.request, path, grant=grant, write=Write(options, "DELETE"))):
        if error.reason in ("NotFound", "Conflict"):
            return True
        if "cannot delete resource" in str(error):  # and not a refusal of admission, which may pass
            return False
        writer.back_off(subject, error)
    return True


def _way_out(release: Release, record: Record) -> str:
    where = ["-n", release.namespace]
    again = shlex.join(["helm", "uninstall", release.name, *where])
    back = shlex.join(["helm", "rollback", release.name, str(record.revision), *where, "--no-hooks"])
    return (
        f"the rest of the release is still there. Once these are gone, run `{again}` again. To keep the release: {back}"
    )
