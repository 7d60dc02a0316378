"""The permissions that the waiter's hooks in a manifest will need and do not have."""

from collections.abc import Iterator, Sequence

from waiter.base.durations import format_duration
from waiter.base.errors import InputError, at
from waiter.base.fields import Json, dig, mappings, text
from waiter.base.timing import DEFAULT_TIMEOUT
from waiter.feeds.advice import setting_for
from waiter.helm.own_hook import is_own_hook
from waiter.helm.release import of_release
from waiter.plan.document import from_config_map
from waiter.plan.model import Flags, MarkedRelease, Part, Target
from waiter.plan.plan import Plan, watched_name
from waiter.plan.rbac import Known
from waiter.preflight.forecast import time_needed
from waiter.preflight.kinds import GatedKind
from waiter.resources.grants import FOLLOW, Grant
from waiter.resources.types import TypeName
from waiter.resources.workloads import WORKLOADS


def _documents(objects: Sequence[Json]) -> list[Part]:
    return [from_config_map(obj) for obj in objects if obj["kind"] == "ConfigMap" and is_own_hook(obj)]


def targets_in_hooks(objects: Sequence[Json]) -> list[Target]:
    return [target for document in _documents(objects) for target in document.targets]


def waits_for_workloads(objects: Sequence[Json]) -> bool:
    by_record = any("--workloads" in _arguments(obj) for obj in objects if _is_a_hooks_job(obj))
    return by_record or any(each.release and each.release.workloads for each in _documents(objects))


def _is_a_hooks_job(obj: Json) -> bool:
    return obj["kind"] == "Job" and bool(text(obj, "metadata", "labels", "waiter/hook"))


def _arguments(job: Json) -> list[object]:
    given = [each.get("args") or [] for each in mappings(job, "spec", "template", "spec", "containers")]
    if not all(isinstance(each, list) for each in given):
        raise InputError("a container's args must be a list")
    return [word for each in given for word in each]


def too_short(objects: Sequence[Json], kinds: Sequence[GatedKind]) -> Iterator[str]:
    timeouts = [document.timeout or DEFAULT_TIMEOUT for document in _documents(objects)]
    timeout = max(timeouts, default=DEFAULT_TIMEOUT)
    for kind in kinds:
        if (needed := time_needed(kind)) > timeout:
            yield (
                f"a timeout of {format_duration(timeout)} is shorter than the operator of {kind.resource.name} needs: "
                f"set waiter.timeout to {format_duration(needed)} or more, and Helm's or Flux's timeout above that"
            )


def lacking(objects: Sequence[Json], kinds: Sequence[GatedKind], known: Known) -> Iterator[str]:
    """A hook that brings no role uses an account of the user's, of which the manifest says nothing."""
    for job in filter(_is_a_hooks_job, objects):
        hook = text(job, "metadata", "labels", "waiter/hook")
        own = [obj for obj in objects if text(obj, "metadata", "labels", "waiter/hook") == hook]
        roles = [obj for obj in own if obj["kind"] in ("Role", "ClusterRole")]
        for config_map in (obj for obj in own if obj["kind"] == "ConfigMap"):
            with at(f"the hook {hook}"):
                document = from_config_map(config_map)
                plan = _plan_of(job, document, kinds, known)
                unlisted = _unlisted(plan, document.release, known) if document.release else ()
                said = dict.fromkeys([*unlisted, *(_unmet(plan, roles, known) if roles else ())])
            yield from (f"the hook {hook} may not {each}" for each in said)


def _plan_of(job: Json, document: Part, kinds: Sequence[GatedKind], known: Known) -> Plan:
    namespace = text(job, "metadata", "namespace") or "default"
    arguments = _arguments(job)
    is_by_record = "--release" in arguments and "--history-only" not in arguments
    is_for_another = "--once-deployed" in arguments or bool(document.release and document.release.application)
    has_the_release = "wait" in arguments and (is_by_record or document.release) and not is_for_another
    targets = [of_release(target, namespace) for kind in kinds for target in kind.targets if has_the_release]
    parts = [document, Part(tuple(targets), may_be_empty=True)]
    return Plan.of(parts, Flags(), lambda: namespace, [*known.served, *known.defined])


def _unlisted(plan: Plan, release: MarkedRelease, known: Known) -> Iterator[str]:
    """By annotations, the hook itself could never notice these."""
    for target in plan.targets:
        if not target.is_automatic or target.is_crd or target.criteria.optional:
            continue
        resource = known.resource_of(target)
        where = target.namespace if resource.namespaced else ""
        listed = [TypeName(resource.plural, resource.group), TypeName("*", resource.group)]
        if not any(where in release.resources.get(kind, ()) for kind in listed):
            yield f"read {resource.name}{where and f' in {where}'}: {setting_for(target, resource)}"


def _unmet(plan: Plan, roles: Sequence[Json], known: Known) -> Iterator[str]:
    for stream in plan.streams():
        target, resource = stream[0], known.resource_of(stream[0])
        where = "" if target.all_namespaces or not resource.namespaced else target.namespace
        if not target.criteria.optional and not _allows(roles, Grant(resource, FOLLOW, where, watched_name(stream))):
            cure = setting_for(target, resource) or str(Grant(resource, FOLLOW, where))
            yield f"read {resource.name}{where and f' in {where}'}: {cure}"
        elif target.is_owned and not all(_allows(roles, Grant(each, FOLLOW, where)) for each in WORKLOADS):
            yield f"read the workloads of {resource.name}: name that kind in waiter.release.resources"


def _allows(roles: Sequence[Json], grant: Grant) -> bool:
    def covers(rule: Json) -> bool:
        wanted = {"apiGroups": [grant.resource.group], "resources": [grant.resource.plural], "verbs": grant.verbs}
        if not all(isinstance(rule.get(key) or [], list) for key in (*wanted, "resourceNames")):
            raise InputError("a role's apiGroups, resources, resourceNames and verbs must be lists")
        granted = {key: rule.get(key) or [] for key in wanted}
        has_all = all(each in granted[key] or "*" in granted[key] for key in wanted for each in wanted[key])
        return has_all and (not rule.get("resourceNames") or grant.name in rule["resourceNames"])

    return any(
        covers(rule)
        for role in roles
        if role["kind"] == "ClusterRole" or (grant.scope and dig(role, "metadata", "namespace") == grant.scope)
        for rule in mappings(role, "rules")
    )
