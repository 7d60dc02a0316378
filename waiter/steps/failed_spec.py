"""After an upgrade: whether the objects that are to be waited for still have the spec of a revision that failed."""

import shlex
import time
from collections.abc import Iterator
from functools import partial

from waiter.base.fields import Json, listing, text
from waiter.engine.connection import Connection
from waiter.engine.model import End, Observation, Outcome, Subject
from waiter.helm.history import ReleaseHistory
from waiter.helm.leftovers import find_leftovers
from waiter.helm.record import Record
from waiter.kube.collection import Collection
from waiter.kube.errors import ApiError
from waiter.resources.types import TypeName, is_crd
from waiter.rules.verdict import Rule, State, Verdict
from waiter.steps.model import Context
from waiter.targets.overrides import is_same_type
from waiter.targets.plan import Plan

Key = tuple[TypeName, str, str]


def refuse_a_failed_spec(plan: Plan, context: Context) -> Outcome | None:
    events = context.hook.events
    if not context.revision or "post-upgrade" not in events or "pre-upgrade" in events:
        return None
    history = context.reader().history
    if not history or history.current.status != "pending-upgrade":
        return None
    look = partial(_find_failed_specs, history, plan, context)
    lines = context.session.fetch(context.reader().records.subject(None), look)
    return Outcome(End.FAILED, lines) if lines else None


def _find_failed_specs(history: ReleaseHistory, plan: Plan, context: Context) -> list[Observation]:
    try:
        return list(dict(_compare_attempts(history, plan, context)).values())
    except ApiError as error:
        if not error.is_forbidden:  # a Role of the user's own may lack the earlier records
            raise
        return []


def _compare_attempts(history: ReleaseHistory, plan: Plan, context: Context) -> Iterator[tuple[Key, Observation]]:
    attempts = [each for each in history.attempts() if each and each.may_have_been_applied]
    if not attempts or not history.base:
        return
    deployed = _index_targets(history.base, plan)
    wanted = _index_targets(history.current, plan)
    for attempt in attempts:
        for key, failed in _index_targets(attempt, plan).items():
            # Helm adopts an object that the failed revision added as if it already had the new spec.
            versions = (deployed.get(key, wanted[key]), failed, wanted[key]) if key in wanted else None
            live = _fetch_live(key, context.connection) if versions and find_leftovers(*versions) else None
            if versions and live and (fields := find_leftovers(*versions, live)):
                yield key, Observation(Subject.from_object(live), _refusal(fields, attempt, context.release))


def _index_targets(record: Record, plan: Plan) -> dict[Key, Json]:
    types: dict[str, list[TypeName]] = {}
    for target in (each for each in plan.targets if not each.criteria.optional):
        types.setdefault(target.name, []).append(target.type)
    found = {}
    for obj in (each for each in record.objects() if not is_crd(each)):
        kind = TypeName.from_object(obj)
        name = text(obj, "metadata", "name")
        if any(is_same_type(each, kind, plan.coverage.known) for key in ("", name) for each in types.get(key, ())):
            found[kind, text(obj, "metadata", "namespace") or record.namespace, name] = obj
    return found


def _fetch_live(key: Key, connection: Connection) -> Json | None:
    kind, namespace, name = key
    resource = connection.discovery.resolve(kind, time.monotonic())
    listed = list(Collection(connection.client, resource, namespace, name).list()) if resource else []
    return listed[0].obj if listed else None


def _refusal(fields: list[str], attempt: Record, release: str) -> Verdict:
    """It names fields, and quotes no value."""
    reason = f"Helm has left {listing(fields, 5)} as the failed revision {attempt.revision} set it"
    rollback = shlex.join(["helm", "rollback", release, str(attempt.revision), "--no-hooks", "-n", attempt.namespace])
    hint = f"put that right with kubectl edit. Or tell Helm what is live with `{rollback}`, and then upgrade again"
    return Verdict(State.FAILED, reason, Rule.FRESHNESS, expected="the spec of this revision", hint=hint)
