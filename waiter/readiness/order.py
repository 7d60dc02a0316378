"""Whether an object's status was written after its spec, from its versions in the order in which they came."""

from typing import NamedTuple

from waiter.base.fields import Json, integer
from waiter.readiness.writes import Writes


class Version(NamedTuple):
    """As much of one version of an object as it takes to tell what the next has changed."""

    spec: int
    status: int
    writes: Writes

    @classmethod
    def of(cls, obj: Json, *, has_subresource: bool) -> "Version":
        return cls(spec_of(obj, has_subresource=has_subresource), hash(repr(obj.get("status"))), Writes.of(obj))


def spec_of(obj: Json, *, has_subresource: bool) -> int:
    """A number that changes when the spec does."""
    generation = integer(obj, "metadata", "generation")
    if has_subresource and generation is not None:
        return generation
    # Without the subresource every status write raises the generation, so the content must stand in for it.
    content = [item for item in obj.items() if item[0] not in ("apiVersion", "kind", "metadata", "status")]
    return hash(repr(content))


class Order(NamedTuple):
    latest: Version
    has_answered: bool
    """Whether the status has changed since the spec did."""
    written: float | None
    """When the spec was last written, by the cluster's clock."""
    changed: float | None
    """When either was."""

    @classmethod
    def by_times(cls, version: Version) -> "Order":
        """From managedFields alone."""
        writes = version.writes
        is_later = writes.spec is not None and (writes.status or 0) > writes.spec
        return cls(version, is_later, writes.spec, writes.anything)

    def then(self, version: Version) -> "Order":
        """The order after a later version."""
        if version.spec == self.latest.spec and version.status == self.latest.status:
            return self._replace(latest=version)
        if version.spec == self.latest.spec:
            return Order(version, True, self.written, None)
        if version.status == self.latest.status:
            return Order(version, False, None, None)
        return Order.by_times(version)  # both have changed since the last look
