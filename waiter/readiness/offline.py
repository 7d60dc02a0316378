"""Verdicts with no cluster and no time to pass. CRDs among the objects stand in for discovery."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from waiter.base.errors import InputError
from waiter.base.fields import Json, mapping, mappings, text
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import believe
from waiter.readiness.precedence import judge
from waiter.readiness.shape import Shape
from waiter.resources.types import defined_by, is_crd
from waiter.rules.jsonpath import JsonPath
from waiter.rules.verdict import Verdict


class Definitions:
    def __init__(self, objects: Iterable[Json]) -> None:
        self._kinds = {
            (resource.api_version, resource.kind): (resource, version)
            for obj in objects
            if is_crd(obj)
            for resource, version in defined_by(obj)
        }

    def judge(self, obj: Json, criteria: Criteria) -> Verdict:
        traits = Traits()
        if known := self._kinds.get((obj["apiVersion"], obj["kind"])):
            resource, version = known
            shape = partial(Shape.of, mapping(version, "schema", "openAPIV3Schema"), resource.kind)
            traits = Traits(resource.has_status_subresource, list(_columns(version, obj)), shape)
        now, later = believe(judge(obj, criteria, traits))
        return later or now


def _columns(version: Json, obj: Json) -> Iterator[tuple[str, object]]:
    """The cells that the server would print."""
    for column in mappings(version, "additionalPrinterColumns"):
        if column.get("type") in ("string", "boolean"):
            with suppress(InputError):
                yield text(column, "name"), next(iter(JsonPath(text(column, "jsonPath")).find(obj)), None)
