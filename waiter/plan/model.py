"""Targets, and the plan that holds them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from waiter.base.errors import InputError
from waiter.base.fields import Json, show
from waiter.readiness.criteria import Criteria, Unknown
from waiter.resources.types import CRD, Resource, TypeName
from waiter.rules.checks import Check, Goal, HealthCheck

T = TypeVar("T")
DEFAULT_TIMEOUT = 240.0
MOST_WATCHED_BY_NAME = 20
CRD_TYPE = TypeName(CRD.plural, CRD.group)


def check_name(name: str) -> str:
    if not re.fullmatch(r"[^\s/%]{1,253}", name) or name in (".", "..") or not name.isprintable():
        raise InputError(f"{show(name)} is not the name of an object")
    return name


def check_namespace(name: str) -> str:
    if name and not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", name):
        raise InputError(f"{show(name)} is not the name of a namespace")
    return name


@dataclass(frozen=True)
class Target:
    """One named object, a live selection (no name), or a dry run (`admits`)."""

    type: TypeName
    name: str = ""
    namespace: str = ""
    all_namespaces: bool = False
    selector: str = ""
    field_selector: str = ""
    min_count: int = 1
    criteria: Criteria = field(default_factory=Criteria)
    admits: Json | None = None
    hint: str = ""
    """Shown while the target is not ready."""
    if_forbidden: str = ""
    """Shown when it may not be read."""
    written_as: tuple[str, str] | None = None
    """The apiVersion and kind of the manifest that it came from."""
    cluster_scoped: bool = False
    crd_may_be_absent: bool = False

    def __post_init__(self) -> None:
        check_namespace(self.namespace)
        if self.name:
            check_name(self.name)
            if self.selector or self.field_selector:
                raise InputError("a name cannot be combined with a selector")
            if self.all_namespaces:
                raise InputError("a name cannot be combined with all namespaces")
            if self.is_crd and not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", self.name):
                raise InputError(
                    f"{show(self.name)} is not the name of a CRD; write it like certificates.cert-manager.io"
                )
        if not self.is_crd and "served" in self.criteria.goal.keywords:
            raise InputError(f"served is only for CRDs, and {self.type} is not one")
        if self.criteria.needs and not self.is_crd:
            raise InputError(f"versions and fields are only for CRDs, and {self.type} is not one")

    @property
    def is_crd(self) -> bool:
        return self.type.fits(CRD)

    @property
    def needs_only_discovery(self) -> bool:
        return bool(self.name) and self.criteria.goal.is_only("served") and not self.criteria.fail_on


@dataclass(frozen=True)
class Clue:
    """Why a kind may be missing. It fits a type whose name and group are both among the words."""

    words: frozenset[str]
    hint: str

    def fits(self, kind: TypeName) -> bool:
        return kind.word in self.words and (kind.group is None or kind.group in self.words)


@dataclass(frozen=True)
class Part:
    """What one source says. None leaves a setting to the others."""

    targets: tuple[Target, ...] = ()
    timeout: float | None = None
    stable_for: float | None = None
    settle: float | None = None
    health_checks: tuple[HealthCheck, ...] = ()
    clues: tuple[Clue, ...] = ()
    defined: tuple[Resource, ...] = ()
    """The kinds of the CRDs that the source holds."""
    may_be_empty: bool = False
    is_document: bool = False
    unknown: Unknown | None = None


@dataclass(frozen=True)
class Flags:
    """The command line's settings, which override a document's."""

    timeout: float | None = None
    stable_for: float | None = None
    settle: float | None = None
    min_count: int | None = None
    goal: Goal = field(default_factory=Goal)
    fail_on: tuple[Check, ...] = ()
    ignore_generation: bool = False
    use_catalogue: bool = True
    unknown: Unknown | None = None


@dataclass(frozen=True)
class Plan:
    targets: tuple[Target, ...]
    timeout: float
    stable_for: float
    clues: tuple[Clue, ...]
    defined: tuple[Resource, ...]

    @classmethod
    def of(cls, parts: Sequence[Part], flags: Flags, default_namespace: Callable[[], str]) -> "Plan":
        if not any(part.targets or part.may_be_empty for part in parts):
            raise InputError("there is nothing to wait for: the sources given hold no target")
        shared = shared_criteria(parts, flags)
        # --for and --fail-on describe the targets given beside them or, with none of those, the document's.
        only_documents = all(part.is_document for part in parts if part.targets or part.may_be_empty)
        targets = []
        for part in parts:
            for target in part.targets:
                own = target.criteria
                goal, fail_on = own.goal, own.fail_on
                if only_documents:
                    goal, fail_on = flags.goal or goal, flags.fail_on or fail_on
                elif not part.is_document:
                    goal, fail_on = goal or flags.goal, fail_on or flags.fail_on
                criteria = replace(
                    shared,
                    goal=goal,
                    fail_on=fail_on,
                    needs=own.needs,
                    unknown=_first([flags.unknown, own.unknown, shared.unknown]),
                    settle=_first([flags.settle, own.settle, shared.settle]),
                    ignore_generation=shared.ignore_generation or own.ignore_generation,
                )
                least = target.min_count if flags.min_count is None else flags.min_count
                targets.append(replace(target, criteria=criteria, min_count=least))
        return cls(
            tuple(target if target.namespace else replace(target, namespace=default_namespace()) for target in targets),
            timeout_of(parts, flags),
            _first([flags.stable_for, *(part.stable_for for part in parts)]) or 0.0,
            tuple(clue for part in parts for clue in part.clues),
            tuple(resource for part in parts for resource in part.defined),
        )

    def streams(self) -> list[tuple[Target, ...]]:
        """The targets that are read by list and watch, in groups that share one."""
        alike = defaultdict(list)
        for target in self.targets:
            if not target.needs_only_discovery and target.admits is None:
                place = "" if target.all_namespaces else target.namespace
                alike[target.type, place, target.selector, target.field_selector, bool(target.name)].append(target)
        groups: list[tuple[Target, ...]] = []
        for targets in alike.values():
            by_name = defaultdict(list)
            for target in targets:
                by_name[target.name].append(target)
            groups += [tuple(targets)] if len(by_name) > MOST_WATCHED_BY_NAME else map(tuple, by_name.values())
        return groups


def watched_name(stream: Sequence[Target]) -> str:
    """The one name that a group of `Plan.streams` is limited to, if it is."""
    return stream[0].name if all(target.name == stream[0].name for target in stream) else ""


def shared_criteria(parts: Sequence[Part], flags: Flags) -> Criteria:
    return Criteria(
        flags.goal,
        flags.fail_on,
        tuple(check for part in parts for check in part.health_checks),
        _first([flags.settle, *(part.settle for part in parts)]),
        flags.ignore_generation,
        flags.use_catalogue,
        _first([flags.unknown, *(part.unknown for part in parts)]),
    )


def timeout_of(parts: Sequence[Part], flags: Flags) -> float:
    timeout = _first([flags.timeout, *(part.timeout for part in parts)])
    return DEFAULT_TIMEOUT if timeout is None else timeout


def _first(settings: Iterable[T | None]) -> T | None:
    return next((setting for setting in settings if setting is not None), None)
