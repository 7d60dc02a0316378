"""A Job that was seen Complete stays so when its TTL removes it."""

from collections.abc import Iterable, Iterator

from waiter.base.fields import dig, text
from waiter.kube.collection import Item
from waiter.readiness import builtin
from waiter.resources.builtin import JOB
from waiter.rules.verdict import State


class FinishedJobs:
    """Of one feed. It outlives that feed's lists."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Item] = {}

    def in_list(self, items: Iterable[Item]) -> Iterator[Item]:
        removed = self._kept.copy()
        for item in items:
            removed.pop(_key(item), None)
            yield self.in_place_of(item)
        yield from removed.values()

    def in_place_of(self, item: Item) -> Item:
        obj = item.obj
        key = _key(item)
        if (obj["apiVersion"], obj["kind"]) != (JOB.api_version, JOB.kind):
            return item
        if dig(obj, "spec", "ttlSecondsAfterFinished") is None or builtin.judge(obj).state is not State.READY:
            self._kept.pop(key, None)
            return item
        # Its last changes are only the steps of its removal.
        metadata = obj["metadata"] | {
            "deletionTimestamp": None,
            "resourceVersion": f"{obj['metadata']['uid']} finished",
        }
        self._kept[key] = Item(obj | {"metadata": metadata})
        return self._kept[key]


def _key(item: Item) -> tuple[str, str]:
    return text(item.obj, "metadata", "namespace"), text(item.obj, "metadata", "name")
