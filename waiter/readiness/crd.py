"""When a CustomResourceDefinition can be used."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from waiter.base.fields import Json, listing, mapping, timestamp
from waiter.base.timing import CONFLICT_GRACE
from waiter.readiness.schema import field_tree, missing_fields
from waiter.resources.types import defined_by
from waiter.rules import status
from waiter.rules.holds import lasting
from waiter.rules.verdict import Condition, Field, Gap, Rule, State, Verdict

_ALWAYS = ("apiVersion", "kind", "metadata")
_VERSIONS = (Field("spec.versions"),)


@dataclass(frozen=True)
class Needs:
    """What a CRD must have beyond being served. Fields are trees of names."""

    versions: tuple[str, ...] = ()
    fields: Json = field(default_factory=dict)
    """Wanted in each of `versions`, or else in the main version."""
    schemas: Mapping[str, Json] = field(default_factory=dict)
    """Wanted in one version each."""
    only_warns: bool = False
    """Whether missing fields are a warning, and not waited for."""

    @classmethod
    def like(cls, manifest: Json, *, only_warns: bool) -> "Needs":
        """All that this copy of the CRD has."""
        schemas = {
            each.version: field_tree(mapping(entry, "schema", "openAPIV3Schema"))
            for each, entry in defined_by(manifest)
            if entry.get("served")
        }
        own = {
            version: {name: tree for name, tree in top.items() if name not in _ALWAYS}
            for version, top in schemas.items()
        }
        return cls(tuple(served_versions(manifest)), schemas=own, only_warns=only_warns)

    def __bool__(self) -> bool:
        return bool(self.versions or self.fields or self.schemas)

    def applied_to(self, ready: Verdict, served: list[str], fields_of: Callable[[str], Json | None]) -> Verdict:
        """`served` starts with the main version."""
        problems = []
        if absent := [version for version in dict.fromkeys((*self.versions, *self.schemas)) if version not in served]:
            problems.append(f"version {', '.join(absent)} is not served (only {', '.join(served)})")
        for version, wanted in [*((each, self.fields) for each in self.versions or served[:1]), *self.schemas.items()]:
            if not wanted or version not in served:
                continue
            if (present := fields_of(version)) is None:
                if self.only_warns:
                    continue
                return Verdict(State.PENDING, f"the server has not published the schema of {version} yet", Rule.BUILTIN)
            if lacking := list(missing_fields(present, wanted)):
                problems.append(f"the schema of {version} lacks {listing(lacking, 20)}")
        if not problems:
            return ready
        reason = f"the live CRD is outdated: {'; '.join(problems)}"
        if self.only_warns and not absent:
            return replace(ready, warning=f"{reason}. To wait for these fields, use --compare-crds")
        return Verdict(State.PENDING, reason, Rule.BUILTIN, _VERSIONS, "the versions and fields that are required")


def served_versions(crd: Json) -> list[str]:
    """The storage version first."""
    served = [(not entry.get("storage"), each.version) for each, entry in defined_by(crd) if entry.get("served")]
    return [version for _, version in sorted(served)]


def with_needs(crd: Json, ready: Verdict, needs: Needs) -> Verdict:
    schemas = {each.version: mapping(entry, "schema", "openAPIV3Schema") for each, entry in defined_by(crd)}
    return needs.applied_to(ready, served_versions(crd), lambda version: field_tree(schemas[version]))


def judge(crd: Json) -> Verdict:
    """All that the object can tell. Whether discovery serves the kind is asked apart."""
    established, names = (status.find_condition(crd, name) for name in ("Established", "NamesAccepted"))
    conflict = status.describe_condition(names) if names and status.condition_value(names) == "false" else ""
    state, name = State.PENDING, "Established"
    reason = status.describe_condition(established) if established else "there is no Established condition yet"
    if status.condition_value(established) != "true":
        if conflict:
            state, name, reason = State.FAILED, "NamesAccepted", conflict
    elif not served_versions(crd):
        reason = "no version in spec.versions is served"
    else:
        state = State.READY
        reason += f"; warning: {conflict}" if conflict else ""
    verdict = Verdict(state, reason, Rule.BUILTIN, (Condition(name),), "Established, and served by discovery")
    if state is State.FAILED:
        return verdict.held(lasting(CONFLICT_GRACE, timestamp(names, "lastTransitionTime")))
    return verdict


def undiscovered(crd: Json, listed: Collection[str]) -> Verdict | None:
    """`listed` is the versions that discovery serves."""
    if not (lacking := [version for version in served_versions(crd) if version not in listed]):
        return None
    reason = f"Established is True, but discovery does not serve {', '.join(lacking)} yet"
    return Verdict(State.PENDING, reason, Rule.BUILTIN, _VERSIONS, "served by discovery", gap=Gap.DISCOVERY)
