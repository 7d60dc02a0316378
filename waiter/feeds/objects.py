"""Targets that are listed and watched: named objects and live selections of one kind."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from waiter.base.errors import InputError
from waiter.base.fields import text
from waiter.engine.model import Change, Reading, Sighting, Subject
from waiter.feeds.cluster import Cluster, subject_of
from waiter.kube.collection import Collection, Item, View
from waiter.kube.errors import ApiError
from waiter.plan.model import Target, watched_name
from waiter.readiness.builtin import is_cast_off
from waiter.readiness.criteria import Traits
from waiter.readiness.precedence import judge
from waiter.readiness.shape import Shape
from waiter.resources.types import BUILT_IN_GROUPS, Resource, TypeName
from waiter.rules.verdict import Gap, Rule, State, Verdict


def with_hint(verdict: Verdict, hint: str) -> Verdict:
    if not hint or verdict.state is State.READY:
        return verdict
    return replace(verdict, hint=". ".join(filter(None, (verdict.hint, hint))))


class ObjectFeed:
    """All of `targets` share a type, a namespace and selectors. A slot is (target, namespace, name)."""

    def __init__(self, cluster: Cluster, targets: Sequence[Target]) -> None:
        self._cluster, self._targets = cluster, targets
        self._resource: Resource | None = None

    @property
    def subjects(self) -> list[Subject]:
        return [subject_of(target, self._resource) for target in self._targets]

    def read(self, since: float) -> Reading:
        kind = self._targets[0].type
        if self._resource:
            kind = replace(kind, group=self._resource.group)
        resource = self._cluster.discovery.resolve(kind, since)
        if resource is None:
            return self._unserved(kind, since)
        if "list" not in resource.verbs:
            raise InputError(f"{resource.name} cannot be listed, so there is nothing to wait for")
        self._resource = resource
        return _Pass(self._cluster, self._targets, resource, since).read()

    def _unserved(self, kind: TypeName, since: float) -> Reading:
        missing = gone = self._cluster.not_served(self._targets[0])
        if any(target.criteria.goal.is_only("delete") for target in self._targets):
            try:
                undefined = self._cluster.is_undefined(kind, self._resource, since)
            except ApiError as error:
                if error.status == 403:
                    error.advice = "The kind is not served, and only its CRD's absence proves that its objects are gone"
                    error.advice += " (in the chart, set crdMayBeAbsent: true on the target)"
                raise
            gone = Verdict(
                State.PENDING, f"the kind {kind} is not served, but its objects may still exist", expected="delete"
            )
            if undefined:
                gone = Verdict(State.READY, f"no CRD defines {kind}, so it has no objects", Rule.USER)
        seen = []
        for index, (target, subject) in enumerate(zip(self._targets, self.subjects, strict=True)):
            verdict = gone if target.criteria.goal.is_only("delete") else missing
            seen.append(Sighting(subject, with_hint(verdict, target.hint), (index, "", target.name)))
        return Reading(seen)


class _Pass:
    """One list, and the watch that follows it. Objects are judged as they come, and not kept."""

    def __init__(self, cluster: Cluster, targets: Sequence[Target], resource: Resource, since: float) -> None:
        self._cluster, self._targets, self._resource, self._since = cluster, targets, resource, since
        self._selects = not targets[0].name
        self._by_name = defaultdict(list)
        for index, target in enumerate(targets):
            self._by_name[target.name].append(index)
        self._members: set[tuple[str, str]] = set()
        self._must_poll = False
        """Set when a verdict depends on something that no watch reports."""
        view = View.FULL if resource.group in BUILT_IN_GROUPS else View.WITH_COLUMNS
        if all(each.criteria.needs_only_metadata(resource.group, resource.kind) for each in targets):
            view = View.METADATA
        first = targets[0]
        namespace = "" if first.all_namespaces else first.namespace
        self._collection = Collection(
            cluster.client, resource, namespace, watched_name(targets), first.selector, first.field_selector, view
        )

    def read(self) -> Reading:
        with self._advising():
            seen = [sighting for item in self._collection.list() for sighting in self._sightings(item)]
        if self._selects:
            seen += self._shortfalls().seen
        else:
            present = {sighting.slot: sighting for sighting in seen}
            seen = [
                present.get((index, "", each.name)) or self._absent(index) for index, each in enumerate(self._targets)
            ]
        return Reading(seen, None if self._must_poll else self._follow)

    def _follow(self) -> Iterator[Change]:
        with self._advising():
            for item in self._collection.watch():
                self._since = time.monotonic()
                yield Change() if item is None else self._change(item)
                if self._must_poll:
                    return

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except ApiError as error:
            if error.grant:
                name = self._resource.name
                entry = name if self._resource.namespaced else f"{{resource: {name}, scope: Cluster}}"
                error.advice = self._targets[0].if_forbidden.replace("{resource}", entry)
            raise

    def _change(self, item: Item) -> Change:
        key = text(item.obj, "metadata", "namespace"), text(item.obj, "metadata", "name")
        if not self._selects:
            return Change(
                [*map(self._absent, self._by_name.get(key[1], ()))] if item.deleted else self._sightings(item)
            )
        if item.deleted or self._has_left(item):
            self._members.discard(key)
            own = Change(gone=[(index, *key) for index in self._by_name[""]])
        else:
            own = Change(self._sightings(item))
        counts = self._shortfalls()
        return Change([*own.seen, *counts.seen], [*own.gone, *counts.gone])

    def _has_left(self, item: Item) -> bool:
        """An evicted pod is no member of a selection: its replacement is. Only `delete` still counts it."""
        return is_cast_off(item.obj) and not any(each.criteria.goal.is_only("delete") for each in self._targets)

    def _sightings(self, item: Item) -> list[Sighting]:
        namespace, name, uid = (text(item.obj, "metadata", key) for key in ("namespace", "name", "uid"))
        subject = Subject(self._resource.api_version, self._resource.kind, namespace, name, uid)
        version = text(item.obj, "metadata", "resourceVersion")
        if self._selects:
            if self._has_left(item):
                return []
            self._members.add((namespace, name))
        return [
            Sighting(
                subject,
                self._judge(self._targets[index], item),
                (index, namespace if self._selects else "", name),
                version,
            )
            for index in self._by_name.get("" if self._selects else name, ())
        ]

    def _judge(self, target: Target, item: Item) -> Verdict:
        traits = Traits(self._resource.has_status_subresource, item.columns, self._shape, self._discovered)
        verdict = judge(item.obj, target.criteria, traits)
        self._must_poll |= verdict.gap is Gap.DISCOVERY or (target.is_crd and bool(verdict.timing.delay))
        return with_hint(verdict, target.hint)

    def _shape(self) -> Shape | None:
        shape, is_final = self._cluster.shapes.of(self._resource)
        self._must_poll |= not is_final
        return shape

    def _discovered(self, crd_name: str) -> set[str]:
        return {each.version for each in self._cluster.discovery.served(crd_name, self._since)}

    def _absent(self, index: int) -> Sighting:
        target = self._targets[index]
        verdict = Verdict(
            State.PENDING, "it does not exist yet", expected=str(target.criteria.goal) or "it exists and is ready"
        )
        if target.criteria.goal.is_only("delete"):
            verdict = Verdict(State.READY, "it is gone", Rule.USER)
        elif target.is_crd:
            verdict = with_hint(verdict, self._cluster.why_missing(target))
        return Sighting(subject_of(target, self._resource), with_hint(verdict, target.hint), (index, "", target.name))

    def _shortfalls(self) -> Change:
        """A selection has an entry of its own while it is too small or empty."""
        seen, gone, count = [], [], len(self._members)
        for index, target in enumerate(self._targets):
            least = 0 if target.criteria.goal.is_only("delete") else target.min_count
            if count and count >= least:
                gone.append((index, "", ""))
                continue
            verdict = Verdict(State.READY, "no object matches", Rule.USER)
            if count < least:
                reason = f"{count} of the {least} objects that must match {'do' if count != 1 else 'does'}"
                reason = reason if count else "no object matches yet"
                verdict = Verdict(State.PENDING, reason, expected=f"at least {least} matching", hint=target.hint)
            seen.append(Sighting(subject_of(target, self._resource), verdict, (index, "", "")))
        return Change(seen, gone)
