"""Rules for known operators, read from catalogue.yaml."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from pathlib import Path

from waiter.base.durations import parse_settle
from waiter.base.fields import Json
from waiter.base.parsing import parse
from waiter.readiness.conventions import weighing
from waiter.readiness.freshness import DEFAULT_SETTLE
from waiter.rules.checks import Check, all_hold, failure, parse_check
from waiter.rules.verdict import Rule, State, Verdict


@dataclass(frozen=True)
class Entry:
    """One item of the file, whose head explains the keys. Rules compile when first used, so that CEL stays unloaded."""

    written: Json

    @cached_property
    def checks(self) -> dict[str, tuple[Check, ...]]:
        return {key: tuple(map(parse_check, self.written.get(key, ()))) for key in ("when", "for", "failOn")}

    @property
    def settle(self) -> float:
        return parse_settle(self.written.get("settle", DEFAULT_SETTLE))

    @property
    def needs_no_status(self) -> bool:
        return bool(self.written.get("noStatus"))

    def judge(self, obj: Json) -> Verdict | None:
        """None leaves the object to the conventions."""
        if bad := failure(self.checks["failOn"], obj, Rule.CATALOGUE):
            return bad
        if self.needs_no_status:
            exists = Verdict.by_existence("it exists, and its operator reports no readiness", Rule.CATALOGUE)
            return weighing.trouble(obj) or exists
        if not self.checks["for"]:
            return None
        finding = all_hold(self.checks["for"], obj)
        expected = self.written.get("expected") or " and ".join(self.written["for"])
        return finding.verdict(State.READY if finding.holds else State.PENDING, Rule.CATALOGUE, expected)


@cache
def entries() -> list[Entry]:
    (items,) = parse(Path(__file__).with_name("catalogue.yaml").read_bytes())
    return [Entry(item) for item in items]


@lru_cache(maxsize=1024)
def _candidates(group: str, kind: str) -> list[Entry]:
    return [
        entry
        for entry in entries()
        if any(fnmatchcase(group, pattern) for pattern in entry.written["groups"])
        and any(fnmatchcase(kind, pattern) for pattern in entry.written["kinds"])
    ]


def find(group: str, kind: str, obj: Json) -> Entry | None:
    return next((entry for entry in _candidates(group, kind) if all_hold(entry.checks["when"], obj).holds), None)
