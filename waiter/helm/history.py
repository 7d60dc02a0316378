"""The revisions before the one that Helm is working on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from waiter.base.errors import InputError
from waiter.helm.record import Record, record_name
from waiter.helm.records import Records


class ReleaseHistory:
    def __init__(self, records: Records, current: Record) -> None:
        self._records = records
        self.current = current

    @cached_property
    def base(self) -> Record | None:
        """The revision that Helm compares this one with. None at an install."""
        if self.current.status == "pending-install":
            return None
        revision = self._records.deployed_before(self.current.revision)
        if revision and not (record := self._records.open(revision)):
            name = record_name(self._records.release, revision)
            raise InputError(f"there is no record {name} in namespace {self._records.namespace}")
        return record if revision else None

    def attempts(self) -> Iterator[Record | None]:
        """The failed revisions since `base`, oldest first. None is one that Helm has pruned."""
        if self.base:
            yield from map(self._records.open, range(self.base.revision + 1, self.current.revision))

    def since_deployed(self) -> list[Record | None]:
        """Like `attempts`, but where no revision was ever deployed, from the install on."""
        if not self.base or self.base.status == "deployed":
            return list(self.attempts())
        earlier = takewhile(lambda each: each.status != "uninstalled", self.before_base())
        return [*reversed(list(earlier)), self.base]

    def before_base(self) -> Iterator[Record]:
        """Newest first, as far as Helm has kept them."""
        revision = self.base.revision if self.base else 0
        while revision > 1 and (record := self._records.open(revision := revision - 1)):
            yield record
