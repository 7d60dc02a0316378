"""Exceptions: overrides, and targets that replace a release's automatic entries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from waiter.base.errors import at
from waiter.base.fields import Json, text
from waiter.readiness.criteria import Criteria
from waiter.resources.builtin import BUILT_IN_GROUPS, plural_of
from waiter.resources.model import Resource
from waiter.resources.types import TypeName, group_of
from waiter.targets.model import Override, Part, Target


def is_same_type(one: TypeName, other: TypeName, known: Iterable[Resource]) -> bool:
    """A manifest gives the kind and a user the plural. Where no known kind links the two, the usual rule must."""
    if None not in (one.group, other.group) and one.group != other.group:
        return False
    is_alike = other.word in (one.word, plural_of(one.word)) or one.word == plural_of(other.word)
    return is_alike or any(one.fits(each) and other.fits(each) for each in known)


def types_to_compare(parts: Sequence[Part]) -> set[TypeName]:
    """Those that only a cluster can tell to be the same as another."""
    targets = [target for part in parts for target in part.targets]
    written = {override.type for part in parts for override in part.overrides}
    automatic = {target.name for target in targets if target.is_automatic}
    written |= {target.type for target in targets if not target.is_automatic and target.name in automatic}
    return {kind for kind in written if kind.group not in BUILT_IN_GROUPS}


def without_replaced(targets: Sequence[Target], known: Sequence[Resource]) -> list[Target]:
    named: dict[tuple[str, str], list[TypeName]] = {}
    for target in targets:
        if target.name and not target.is_automatic:
            named.setdefault((target.namespace, target.name), []).append(target.type)

    def is_replaced(target: Target) -> bool:
        return any(is_same_type(kind, target.type, known) for kind in named.get((target.namespace, target.name), ()))

    return [target for target in targets if not (target.is_automatic and is_replaced(target))]


class Overrides:
    def __init__(self, overrides: Sequence[Override], known: Sequence[Resource]) -> None:
        self._overrides = overrides
        self._known = known
        self._used: set[int] = set()

    def applied_to(self, target: Target) -> Target | None:
        """None for a target that is skipped."""
        partly: list[Override] = []
        for override in self._that_fit(target):
            if not override.covers("" if target.all_namespaces else target.namespace, target.name):
                partly.append(override)
                continue
            criteria = override.applied_to(target.criteria)
            if criteria is None and all(each.skip for each in partly):
                return None
            with at(f"the override for {override}"):
                whole = replace(target, criteria=criteria or target.criteria)
            return replace(target, exceptions=(*partly, override)) if partly else whole
        return replace(target, exceptions=tuple(partly)) if partly else target

    def for_object(self, obj: Json, criteria: Criteria) -> Criteria | None:
        """None for an object that is skipped."""
        namespace = text(obj, "metadata", "namespace")
        name = text(obj, "metadata", "name")
        kind = TypeName(obj["kind"].lower(), group_of(obj))
        for index, override in enumerate(self._overrides):
            if override.covers(namespace, name) and is_same_type(override.type, kind, self._known):
                self._used.add(index)
                return override.applied_to(criteria)
        return criteria

    def _that_fit(self, target: Target) -> Iterator[Override]:
        for index, override in enumerate(self._overrides):
            is_in_reach = target.all_namespaces or override.namespace in ("", target.namespace)
            is_named = not target.name or override.name in ("", target.name)
            if is_in_reach and is_named and not target.admits and is_same_type(override.type, target.type, self._known):
                self._used.add(index)
                yield override

    def warnings(self) -> Iterator[str]:
        for index, override in enumerate(self._overrides):
            if index not in self._used:
                yield f"the override for {override} fits nothing, or only what an earlier one has taken"
