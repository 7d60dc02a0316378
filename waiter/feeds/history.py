"""The order of each custom resource's writes."""

from typing import NamedTuple

from waiter.base.fields import Json, integer, text
from waiter.readiness.order import Order, Version
from waiter.resources.model import Resource


class _Known(NamedTuple):
    number: int
    """The resourceVersion."""
    order: Order


class Histories:
    """All reads and watches share this, so a version can come after a later one."""

    def __init__(self) -> None:
        self._known: dict[tuple[Resource, str], _Known] = {}

    def seen(self, resource: Resource, obj: Json) -> Order:
        """What the versions that the waiter has seen for itself show."""
        key, number = (resource, text(obj, "metadata", "uid")), integer(obj, "metadata", "resourceVersion") or 0
        version = Version.of(obj, has_subresource=resource.has_status_subresource)
        known = self._known.get(key)
        if known and known.number > number:
            return Order.by_times(version)
        order = known.order.then(version) if known else Order.by_times(version)
        self._known[key] = _Known(number, order)
        return order
