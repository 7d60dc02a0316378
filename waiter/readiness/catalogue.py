"""Rules for known operators, read from catalogue.yaml."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from pathlib import Path

from waiter.base.durations import parse_duration, parse_settle
from waiter.base.fields import Json, show, text
from waiter.base.parsing import parse
from waiter.readiness.conventions import weighing
from waiter.readiness.freshness import DEFAULT_SETTLE, lasting
from waiter.rules.checks import Check, Finding, all_hold, parse_check
from waiter.rules.jsonpath import JsonPath
from waiter.rules.status import MESSAGE_LIMIT
from waiter.rules.verdict import Rule, State, Verdict


@dataclass(frozen=True)
class Entry:
    """One item of the file, whose keys catalogue.schema.json explains. Rules compile when first used."""

    written: Json

    @cached_property
    def checks(self) -> dict[str, tuple[Check, ...]]:
        return {
            key: tuple(parse_check(rule, is_users=False) for rule in self.written.get(key, ()))
            for key in ("when", "busy", "for", "failOn")
        }

    @property
    def settle(self) -> float:
        return parse_settle(self.written["settle"]) if "settle" in self.written else DEFAULT_SETTLE

    @property
    def runs(self) -> str:
        return text(self.written, "runs")

    @property
    def holds_facts(self) -> bool:
        return bool(self.written.get("onlyFacts"))

    @property
    def will_own(self) -> bool | None:
        """Whether objects of the kind always own workloads, or never do. None if that is not known."""
        if "workloads" in self.written:
            return True if self.written["workloads"] == "always" else None
        return False if self.holds_facts or self.silence() else None

    @property
    def expected(self) -> str:
        return text(self.written, "expected") or " and ".join(map(_in_words, self.written.get("for", ())))

    @property
    def in_words(self) -> str:
        """When it is ready."""
        if self.silence():
            return f"it has no status, or {self.expected or 'one that shows no trouble'}"
        return "its status is written, with no error" if self.holds_facts else self.expected

    def silence(self) -> Verdict | None:
        """The verdict on an object with no status, if that is no cause to wait."""
        reason = "it exists, and its operator reports no readiness"
        return Verdict.by_existence(reason, Rule.CATALOGUE) if self.written.get("noStatus") else None

    def failure(self, obj: Json) -> Verdict | None:
        found = None if self._busy(obj) else _first_that_holds(self.checks["failOn"], obj)
        if not found:
            return None
        verdict = self._verdict(obj, found, State.FAILED)
        grace = self.written.get("failAfter")
        return replace(verdict, timing=lasting(parse_duration(grace))) if grace else verdict

    def judge(self, obj: Json) -> Verdict | None:
        """None leaves the object to the conventions."""
        if busy := self._busy(obj):
            return self._verdict(obj, busy, State.PENDING)
        if self.checks["for"]:
            finding = all_hold(self.checks["for"], {"spec": {}} | obj)
            return self._verdict(obj, finding, State.READY if finding.holds else State.PENDING)
        if self.holds_facts or self.silence():
            return weighing.trouble(obj) or self.silence()
        return None

    def _busy(self, obj: Json) -> Finding | None:
        return _first_that_holds(self.checks["busy"], obj)

    def _verdict(self, obj: Json, finding: Finding, state: State) -> Verdict:
        verdict = finding.verdict(state, Rule.CATALOGUE, self.expected)
        found = [(path, value) for path in self._diagnosis for value in path.find(obj)[:3] if value]
        said = [
            f"{path.name} is {show(value, MESSAGE_LIMIT)}" for path, value in found if show(value) not in verdict.reason
        ]
        return verdict if state is State.READY else replace(verdict, reason="; ".join([verdict.reason, *said]))

    @cached_property
    def _diagnosis(self) -> list[JsonPath]:
        return [JsonPath(path) for path in self.written.get("diagnosis", ())]


NONE = Entry({})
"""For an object that no entry fits."""


def _in_words(rule: str) -> str:
    form, _, argument = rule.partition("=")
    subject, equals, value = argument.partition("=")
    if form == "condition":
        return f"{subject} is {value or 'True'}"
    return f"{subject.strip('{.}')} is {value if equals else 'set'}"


def _first_that_holds(checks: tuple[Check, ...], obj: Json) -> Finding | None:
    return next((finding for finding in (check.examine(obj) for check in checks) if finding.holds), None)


@cache
def entries() -> list[Entry]:
    (items,) = parse(Path(__file__).with_name("catalogue.yaml").read_bytes())
    return [Entry(item) for item in items]


@lru_cache(maxsize=1024)
def candidates(group: str, kind: str) -> list[Entry]:
    return [
        entry
        for entry in entries()
        if any(fnmatchcase(group, pattern) for pattern in entry.written["groups"])
        and any(fnmatchcase(kind, pattern) for pattern in entry.written["kinds"])
    ]


def find(group: str, kind: str, obj: Json) -> Entry:
    return next((entry for entry in candidates(group, kind) if all_hold(entry.checks["when"], obj).holds), NONE)
