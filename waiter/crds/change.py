"""What replacing one CRD with another gains and loses, as far as the two show by themselves."""

from collections.abc import Collection, Iterator
from functools import cached_property

from waiter.base.fields import Json, dig, listing, mappings, text
from waiter.resources.model import Resource
from waiter.resources.types import defined_by
from waiter.schemas.narrowing import GONE, Loss, Narrowing, narrowing
from waiter.schemas.plain import schema_of


class Change:
    def __init__(self, live: Json, new: Json) -> None:
        self.live, self.new, self.name = live, new, text(new, "metadata", "name")
        self._old, self._new = (
            {text(each, "name"): each for each in mappings(crd, "spec", "versions")} for crd in (live, new)
        )
        self._served_before, self._served_after = (
            [name for name, each in versions.items() if each.get("served")] for versions in (self._old, self._new)
        )

    @cached_property
    def versions_lost(self) -> list[str]:
        return [name for name in self._served_before if name not in self._served_after]

    @property
    def takes_something_away(self) -> bool:
        return bool(self.versions_lost or self._lost)

    def resource(self, version: str = "") -> Resource | None:
        """The live kind in that version, or in any, if it is served."""
        served = (each for each, entry in defined_by(self.live) if entry.get("served"))
        return next((each for each in served if version in ("", each.version)), None)

    def refusals(self, deployed: Collection[str]) -> Iterator[str]:
        """Whatever the objects hold. `deployed` has the versions that a release's manifest uses."""
        before, after = (text(crd, "spec", "scope") for crd in (self.live, self.new))
        if before != after:
            yield (
                f"its scope would change from {before} to {after}, which the server refuses. "
                "Save its objects, delete the CRD, and create them again under the new one"
            )
        for version in self._stored:
            if version not in self._new or version in self.versions_lost:
                yield self._how_to_migrate(version)
        for version in self.versions_lost:
            if version in deployed and version not in self._stored:
                yield (
                    f"it would stop serving {version}, which a release's manifest uses, so Helm could not upgrade it. "
                    "First move those templates to another version, in a release of their own"
                )

    def to_check(self) -> Iterator[tuple[str, Narrowing]]:
        """Each version in which to read the objects, with what could harm them."""
        yield from ((version, less) for version, less in self._narrowings.items() if less)
        storage, was_storage = _storage(self._new), _storage(self._old)
        had_a_webhook = _converts(self.live)
        if _converts(self.new) or (storage == was_storage and not had_a_webhook) or not storage:
            return
        # With no webhook to convert it, an object keeps only the fields that the storage version has.
        for version in self._stored:
            if version != storage and version in self._old:
                less = narrowing(schema_of(self._old[version]), schema_of(self._new[storage]))
                if less:
                    yield version, less

    def in_words(self) -> str:
        gained = [f"version {name}" for name in self._served_after if name not in self._served_before]
        for version in self._narrowings:
            more = narrowing(schema_of(self._new[version]), schema_of(self._old[version]))
            gained += [each.path if each.says == GONE else f"values of {each.path}" for each in more.lacks()]
        lost = [f"version {name}" for name in self.versions_lost]
        lost += [each.path if each.says == GONE else f"values of {each.path}" for each in self._lost]
        said = [
            f"{verb} {listing([*dict.fromkeys(paths)], 3)}"
            for verb, paths in (("gained", gained), ("lost", lost))
            if paths
        ]
        return "; ".join(said) or "updated, with the same fields"

    @cached_property
    def _narrowings(self) -> dict[str, Narrowing]:
        in_both = (name for name in self._old if name in self._new)
        kept = (
            name
            for name in in_both
            if name in self._stored or (name in self._served_before and name in self._served_after)
        )
        return {name: narrowing(schema_of(self._old[name]), schema_of(self._new[name])) for name in kept}

    @cached_property
    def _lost(self) -> list[Loss]:
        return [loss for less in self._narrowings.values() for loss in less.lacks()]

    @cached_property
    def _stored(self) -> list[str]:
        """A copy from a manifest has no status, but its storage version is in the live one's list for certain."""
        return list(dict.fromkeys([*(dig(self.live, "status", "storedVersions") or ()), _storage(self._old)]))

    def _how_to_migrate(self, version: str) -> str:
        storage = _storage(self._new) or "NEW"
        return (
            f"it would {'stop serving' if version in self._new else 'drop'} {version}, in which objects may be stored. "
            f"First apply a CRD that still serves {version} and stores {storage}. Then rewrite each object "
            f"(kubectl get {self.name} -A -o json | kubectl replace -f -), and run: kubectl patch crd {self.name} "
            f"""--subresource=status --type=merge -p '{{"status":{{"storedVersions":["{storage}"]}}}}'"""
        )


def _storage(versions: dict[str, Json]) -> str:
    return next((name for name, each in versions.items() if each.get("storage")), "")


def _converts(crd: Json) -> bool:
    return text(crd, "spec", "conversion", "strategy") == "Webhook"
