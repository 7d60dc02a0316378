"""Verdicts with no cluster and no time to pass. CRDs among the objects stand in for discovery."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from waiter.base.errors import InputError
from waiter.base.fields import Json, mapping, mappings, text
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import once_settled
from waiter.readiness.owned import Workload, ancestors, judge_workload, with_workloads
from waiter.readiness.precedence import judge
from waiter.readiness.shape import Shape
from waiter.resources.beneath import WORKLOADS
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.types import group_of, versions_in
from waiter.rules.jsonpath import JsonPath
from waiter.rules.verdict import Verdict


class Definitions:
    def __init__(self, objects: Sequence[Json]) -> None:
        self._objects = objects
        self._kinds = {
            (resource.api_version, resource.kind): (resource, version) for resource, version in versions_in(objects)
        }

    def judge(self, obj: Json, criteria: Criteria) -> Verdict:
        traits = Traits()
        if known := self._kinds.get((obj["apiVersion"], obj["kind"])):
            resource, version = known
            shape = Shape.of(mapping(version, "schema", "openAPIV3Schema"), resource.kind)
            traits = Traits(resource.has_status_subresource, list(_columns(version, obj)), shape)
        verdict = replace(judge(obj, criteria, traits), optional=criteria.optional)
        if verdict.owning:
            verdict = with_workloads(verdict, self._workloads[text(obj, "metadata", "uid")])
        return once_settled(verdict)

    @cached_property
    def _workloads(self) -> defaultdict[str, list[Workload]]:
        """By the UID of each object above them."""
        references = {
            text(obj, "metadata", "uid"): mappings(obj, "metadata", "ownerReferences") for obj in self._objects
        }
        custom = {group_of(obj) for obj in self._objects} - BUILT_IN_GROUPS
        beneath = defaultdict(list)
        for obj in self._objects:
            is_workload = any((each.group, each.kind) == (group_of(obj), obj["kind"]) for each in WORKLOADS)
            if is_workload and (verdict := judge_workload(obj)):
                workload = Workload(
                    f"{obj['kind']} {text(obj, 'metadata', 'name')}", text(obj, "metadata", "uid"), verdict
                )
                for uid in ancestors(obj, custom, lambda reference: references.get(text(reference, "uid"), [])):
                    beneath[uid].append(workload)
        return beneath


def _columns(version: Json, obj: Json) -> Iterator[tuple[str, object]]:
    """The cells that the server would print."""
    for column in mappings(version, "additionalPrinterColumns"):
        if column.get("type") in ("string", "boolean"):
            with suppress(InputError):
                yield text(column, "name"), next(iter(JsonPath(text(column, "jsonPath")).find(obj)), None)
