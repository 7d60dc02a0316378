"""Whether a change of a CRD would lose or strand what is stored. The objects themselves decide that."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from waiter.base.fields import Json, counted, text
from waiter.crds.change import Change
from waiter.kube import collection
from waiter.kube.client import Client
from waiter.kube.errors import ApiError
from waiter.kube.retry import Pauses
from waiter.resources.grants import LIST
from waiter.resources.marks import Mark
from waiter.resources.model import Resource
from waiter.schemas.narrowing import GONE, Loss, Narrowing

MOST_NAMED, MOST_LOSSES, MOST_RELEASES = 3, 5, 20
_TRIES = 3

Deployed = Callable[[Mark | None], Collection[tuple[str, str]]]
"""The apiVersion and kind of each object of a release's manifest, where that can be read. None is the one at hand."""


def refusals(change: Change, client: Client, deployed: Deployed) -> list[str]:
    try:
        return list(change.refusals(_deployed_versions(change, client, deployed))) or _harm(change, client)
    except _UnlistedError as error:
        return [f"this change may harm its objects, and they cannot be listed: {error}"]


def versions_among(used: Collection[tuple[str, str]], change: Change) -> set[str]:
    kinds = filter(None, map(change.resource, change.versions_lost))
    return {kind.version for kind in kinds if (kind.api_version, kind.kind) in used}


class _UnlistedError(Exception):
    pass


def _deployed_versions(change: Change, client: Client, deployed: Deployed) -> set[str]:
    if not change.versions_lost or not (resource := change.resource()):
        return set()
    marks = {Mark.of(obj) for obj in _objects(client, resource, collection.View.METADATA)}
    releases = [None, *sorted(mark for mark in marks if mark and mark.namespace)[:MOST_RELEASES]]
    return {version for release in releases for version in versions_among(deployed(release), change)}


def _harm(change: Change, client: Client) -> list[str]:
    counts: Counter[Loss] = Counter()
    named: defaultdict[Loss, dict[str, None]] = defaultdict(dict)
    for version, less in change.to_check():
        found: Counter[Loss] = Counter()
        for loss, name in _harm_in(client, change.resource(version) or change.resource(), less):
            found[loss] += 1
            if len(named[loss]) < MOST_NAMED:
                named[loss][name] = None
        counts |= found  # an object shows in each version
    said = []
    for loss, count in counts.most_common(MOST_LOSSES):
        what = f"it would remove {loss.path}" if loss.says == GONE else f"it says that {loss}"
        some = ", ".join([*named[loss], "..."][: min(count, MOST_NAMED + 1)])
        said.append(f"{what}, which would harm {counted(count, 'stored object')} ({some})")
    return said


def _harm_in(client: Client, resource: Resource | None, less: Narrowing) -> Iterator[tuple[Loss, str]]:
    if not resource:
        raise _UnlistedError("no version is served")
    for obj in _objects(client, resource, collection.View.FULL):
        name = "/".join(filter(None, (text(obj, "metadata", "namespace"), text(obj, "metadata", "name"))))
        yield from ((loss, name) for loss in set(less.harm_to(obj)))


def _objects(client: Client, resource: Resource, view: collection.View) -> Iterator[Json]:
    """In every namespace, one at a time. A page that fails is asked for again, and the list goes on from there."""
    listed, pauses, failures = collection.Collection(client, resource, view=view, verbs=LIST), Pauses(), 0
    while True:
        try:
            yield from (item.obj for item in listed.list(resume=True))
            return
        except ApiError as error:
            if error.status == 410:  # the snapshot has expired, so the caller must start again
                raise
            failures += error.status not in (0, 429)  # those two say nothing of this kind
            if error.status == 403 or failures >= _TRIES:
                raise _UnlistedError(str(error)) from None
            if not error.status:
                raise
            time.sleep(pauses.next(error.retry_after))
