"""For a refusal: the setting of the chart that would cure it."""

from waiter.kube.errors import ApiError
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.model import Resource
from waiter.targets.model import Target


def advise(error: ApiError, target: Target, resource: Resource, *, is_the_charts_hook: bool) -> None:
    if target.is_automatic:
        error.advice = f"With the chart, {_for_a_release(target, resource)}"
    elif is_the_charts_hook and (mistake := _mistake_in(target, resource)):
        error.grant, error.advice = None, mistake  # the chart writes the Role, so a rule would be no cure


def setting_for(target: Target, resource: Resource) -> str:
    return _for_a_release(target, resource) if target.is_automatic else _mistake_in(target, resource)


def _mistake_in(target: Target, resource: Resource) -> str:
    if target.type.word != resource.plural:
        return f"the chart grants a type as it is written, so write it in the plural: `resource: {resource.name}`"
    if not resource.namespaced and not target.cluster_scoped and resource.group not in BUILT_IN_GROUPS:
        return f"{resource.name} is cluster-scoped: add `scope: Cluster` to the target"
    return ""


def _for_a_release(target: Target, resource: Resource) -> str:
    if not resource.namespaced:  # release.apiGroups makes only Roles
        return f"add {{resource: {resource.name}, scope: Cluster}} to waiter.release.resources"
    setting = f"add {resource.name} to waiter.release.resources"
    if resource.group not in BUILT_IN_GROUPS:
        setting += ", or its group to waiter.release.apiGroups"
    if target.is_elsewhere:
        return f"add {target.namespace} to waiter.release.namespaces and, if it is not there yet, {setting}"
    return setting
