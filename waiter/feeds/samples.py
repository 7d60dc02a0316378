"""The custom resources of a plan, each read once and whole, for `waiter learn`."""

from collections.abc import Iterator
from typing import NamedTuple

from waiter.base.errors import InputError
from waiter.base.fields import Json, text
from waiter.feeds.shapes import Shapes
from waiter.kube.client import Client
from waiter.kube.collection import Collection, View
from waiter.kube.discovery import Discovery
from waiter.plan.plan import Plan, watched_name
from waiter.readiness.belief import once_settled
from waiter.readiness.criteria import Traits
from waiter.readiness.precedence import judge
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.grants import LIST
from waiter.rules.verdict import Verdict


class Sample(NamedTuple):
    resource: str
    obj: Json
    verdict: Verdict
    """What the waiter makes of it untaught."""


def samples(client: Client, discovery: Discovery, plan: Plan, since: float) -> Iterator[Sample]:
    shapes = Shapes(discovery)
    for stream in plan.streams():
        first = stream[0]
        if first.type.group in BUILT_IN_GROUPS:
            continue
        if not (resource := discovery.resolve(first.type, since)):
            raise InputError(f"the kind {first.type} is not served")
        place = "" if first.all_namespaces else first.namespace
        chosen = watched_name(stream), first.selector, first.field_selector
        listed = list(Collection(client, resource, place, *chosen, View.WITH_COLUMNS, LIST).list())
        shape = shapes.of_each([resource]).get(resource, Traits().shape)
        for target in stream:
            items = [each for each in listed if target.name in ("", text(each.obj, "metadata", "name"))]
            if not items:
                raise InputError(f"there is no {resource.kind} {target.name or 'that matches'} to learn from")
            for item in items:
                verdict = judge(item.obj, target.criteria, Traits(resource.has_status_subresource, item.columns, shape))
                if not target.criteria.goal:  # one that has a rule of its own needs no other
                    yield Sample(resource.name, item.obj, once_settled(verdict))
