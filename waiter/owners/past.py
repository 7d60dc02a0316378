"""What the waiter has seen of one target during this wait, and that no object records."""

from collections.abc import Sequence
from typing import NamedTuple

from waiter.owners.giving_up import PodFaults
from waiter.readiness.workload import Presence, Workload

_NONE = frozenset[str]()


class Past(NamedTuple):
    spec: int
    written: float
    """When that spec was first known to be written. A new label moves the object's own time, and restarts nothing."""
    live_workloads: frozenset[str] | None = None
    lost_workloads: int = 0
    """How many have gone, with no new one in their place."""
    faults: PodFaults | None = None

    def with_workloads(self, workloads: Sequence[Workload]) -> "Past":
        if not workloads and not self.live_workloads:  # as for most objects
            return self._replace(live_workloads=_NONE)
        uids = {state: frozenset(each.uid for each in workloads if each.presence is state) for state in Presence}
        live = uids[Presence.LIVE]
        before = live | uids[Presence.LEAVING_UNREADY] if self.live_workloads is None else self.live_workloads
        lost = self.lost_workloads + len(before - live - uids[Presence.FINISHED]) - len(live - before)
        return self._replace(live_workloads=live, lost_workloads=max(lost, 0))
