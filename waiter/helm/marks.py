"""A release's objects, found by the annotations that Helm or Argo CD has put on them."""

from collections.abc import Iterable
from dataclasses import replace

from waiter.base.fields import Json, mapping, mappings, text
from waiter.helm.own_hook import OwnHook, Runner
from waiter.helm.release import of_release
from waiter.plan.manifests import is_gated, target_for
from waiter.plan.model import MarkedRelease, Part
from waiter.readiness.criteria import Criteria
from waiter.resources.marks import ARGO_TRACKING, RELEASE_NAME, RELEASE_NAMESPACE
from waiter.resources.types import group_of
from waiter.rules.checks import Goal


def is_marked(obj: Json, release: MarkedRelease, hook: OwnHook) -> bool:
    annotations = mapping(obj, "metadata", "annotations")
    if "argocd.argoproj.io/hook" in annotations:
        return False
    if hook.runner is Runner.ARGO_CD:
        return _is_tracked(obj, release.application or hook.application)
    marks = text(annotations, RELEASE_NAME), text(annotations, RELEASE_NAMESPACE)
    return marks == (release.name, release.namespace) and not _has_inherited_the_marks(obj, hook)


def _is_tracked(obj: Json, application: str) -> bool:
    """The mark names its own object, so a copy on a child does not fit."""
    owner, _, tracked = text(obj, "metadata", "annotations", ARGO_TRACKING).partition(":")
    kind, _, path = tracked.partition(":")
    namespace, _, name = path.partition("/")
    # That of a cluster-scoped object has the Application's destination for a namespace.
    is_here = text(obj, "metadata", "namespace") in ("", namespace)
    return is_here and (owner, kind, name) == (application, f"{group_of(obj)}/{obj['kind']}", obj["metadata"]["name"])


def _has_inherited_the_marks(obj: Json, hook: OwnHook) -> bool:
    """An owner alone proves nothing, since operators adopt what Helm made. A child has both from the one writer."""
    writers_of_marks, writers_of_owners = set(), set()
    for entry in mappings(obj, "metadata", "managedFields"):
        written = mapping(entry, "fieldsV1", "f:metadata")
        if f"f:{RELEASE_NAME}" in mapping(written, "f:annotations"):
            writers_of_marks.add(text(entry, "manager"))
        if "f:ownerReferences" in written:
            writers_of_owners.add(text(entry, "manager"))
    return bool(writers_of_marks) and writers_of_marks <= writers_of_owners - {hook.manager}


def from_marked(objects: Iterable[Json], release: MarkedRelease) -> Part:
    targets = []
    for obj in (each for each in objects if is_gated(each, workloads=release.workloads)):
        if target := target_for(obj, compare_crds=False):
            if text(obj, "metadata", "deletionTimestamp"):  # the upgrade has dropped it, so it will never be ready
                target = replace(target, criteria=Criteria(Goal.parse(["delete"]), optional=target.criteria.optional))
            targets.append(of_release(target, release.namespace))
    return Part(tuple(targets), may_be_empty=True)
