"""The summary of an outcome, worst news first."""

import re
import signal
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain

from waiter.base.durations import format_duration
from waiter.base.fields import Json, clip, listing
from waiter.engine.model import End, Outcome, Sighting
from waiter.rules.verdict import Gap, State

MOST_ALONE = 10
"""More objects than this are grouped by reason."""
MOST_GROUPS = 20
TERMINATION_BYTES = 4096
_JOINERS = "\u200c\u200d"  # invisible, but part of emoji and of some scripts


def printable(said: str) -> str:
    """Keep other people's text to one line, with no control character that a terminal or a log would act on."""
    if said.isprintable():
        return said
    letters = " ".join(said.split())
    return "".join(each if each.isprintable() or each in _JOINERS else ascii(each)[1:-1] for each in letters)


def grouped(lines: list[Sighting]) -> list[list[Sighting]]:
    """Reasons that differ only in the object's name or in numbers count as one."""
    if len(lines) <= MOST_ALONE:
        return [[line] for line in lines]
    groups = defaultdict(list)
    for line in lines:
        name, reason = line.subject.name, line.verdict.reason
        groups[
            line.verdict.state, line.subject.kind, re.sub(r"\d+", "", reason.replace(name, "") if name[2:] else reason)
        ].append(line)
    return sorted(groups.values(), key=len, reverse=True)


def name_of(group: list[Sighting]) -> str:
    if len(group) == 1:
        return str(group[0].subject)
    return f"{len(group)} of kind {group[0].subject.kind} ({listing([line.subject.path for line in group], 5)})"


def reason_of(group: list[Sighting]) -> str:
    first = group[0]
    same = all(line.verdict.reason == first.verdict.reason for line in group)
    return first.verdict.reason + ("" if same else f" (for {first.subject.path}; the others are alike)")


def bad_news(outcome: Outcome) -> list[list[Sighting]]:
    groups = grouped([line for line in outcome.lines if line.verdict.state is not State.READY])
    refused = outcome.end is End.REFUSED
    return sorted(
        groups, key=lambda group: (group[0].verdict.state is not State.FAILED, refused and not group[0].verdict.hint)
    )


def counts(lines: list[Sighting]) -> str:
    counted = Counter(line.verdict.state for line in lines)
    return ", ".join(f"{counted[state]} {state}" for state in State if counted[state]) or "nothing to wait for"


def headline(outcome: Outcome) -> str:
    what = {End.READY: "ready", End.NOT_READY: "not ready", End.FAILED: "failed", End.REFUSED: "access refused"}
    ended = what.get(outcome.end) or f"ended by {signal.Signals(outcome.signal).name}"
    unproven = sum(not line.verdict.proven and line.verdict.state is State.READY for line in outcome.lines)
    note = f" ({unproven} unproven)" if unproven else ""
    return f"{ended} after {format_duration(outcome.elapsed)}: {counts(outcome.lines)}{note}"


def _blocks(outcome: Outcome) -> list[tuple[int, list[str]]]:
    """The lines about each group, and how many objects they cover."""
    blocks, hinted = [], {""}
    for group in bad_news(outcome):
        first = group[0]
        lasted = f" for {format_duration(first.lasted)}" if first.lasted and first.lasted >= 0.1 else ""
        rows = [f"{first.verdict.state}: {name_of(group)}", f"  seen{lasted}: {reason_of(group)}"]
        rows += [f"  expected: {first.verdict.expected}"] if first.verdict.expected else []
        rows += [f"  event: {event}" for event in first.events]
        rows += [f"  hint: {first.verdict.hint}"] if first.verdict.hint not in hinted else []
        hinted.add(first.verdict.hint)
        blocks.append((len(group), rows))
    warned = [
        line._replace(verdict=replace(line.verdict, reason=line.verdict.warning))
        for line in outcome.lines
        if line.verdict.warning and line.verdict.state is State.READY
    ]
    return blocks + [(0, [f"warning: {name_of(group)}: {reason_of(group)}"]) for group in grouped(warned)]


def _write(outcome: Outcome, blocks: list[tuple[int, list[str]]], shown: int, width: int) -> str:
    rows = [f"waiter: {headline(outcome)}"]
    for _, block in blocks[:shown]:
        rows += [row[: len(row) - len(row.lstrip())] + clip(printable(row.lstrip()), width) for row in block]
    if rest := sum(count for count, _ in blocks[shown:]):
        rows.append(f"... and {rest} more that are not ready")
    return "\n".join(rows) + "\n"


def summaries(outcome: Outcome) -> tuple[str, str]:
    """The summary in full, and one that fits a termination message: by shorter lines first, and then by fewer."""
    blocks = _blocks(outcome)
    sizes = [(MOST_GROUPS, width) for width in (100_000, 1000)] + [(shown, 500) for shown in range(MOST_GROUPS, 0, -1)]
    versions = (_write(outcome, blocks, *size) for size in [*sizes, (1, 120)])
    full = next(versions)
    return full, next(each for each in chain([full], versions) if len(each.encode()) <= TERMINATION_BYTES)


def as_json(outcome: Outcome) -> Json:
    objects = []
    for line in outcome.lines:
        subject, verdict, lasted, events = line.subject, line.verdict, line.lasted, line.events
        extras: Json = {
            "selection": subject.selection[1:-1],
            "field": verdict.field,
            "hint": verdict.hint,
            "warning": verdict.warning,
            "events": events,
        }
        if verdict.state is not State.READY:
            extras |= {"expected": verdict.expected, "seconds": round(lasted or 0, 1)}
        objects.append(
            {
                "apiVersion": subject.api_version,
                "kind": subject.kind,
                "namespace": subject.namespace,
                "name": subject.name,
                "state": verdict.state,
                "reason": verdict.reason,
                "rule": verdict.rule,
                "basis": verdict.basis,
                "proven": verdict.proven,
            }
            | {key: value for key, value in extras.items() if value}
        )
    return {"state": outcome.state, "objects": objects}


def as_table(outcome: Outcome) -> str:
    """Every verdict with what decided it, for `waiter check`."""
    rows = []
    for subject, verdict, *_ in outcome.lines:
        decided = ", ".join(filter(None, (f"rule: {verdict.rule}", verdict.field and f"field: {verdict.field}")))
        rows.append(
            printable(
                f"{verdict.state}: {subject}: {verdict.reason} [{decided}{'' if verdict.proven else ', unproven'}]"
            )
        )
        rows += [f"  hint: {printable(verdict.hint)}"] if verdict.gap is Gap.MEANING else []
    return "\n".join(rows) + "\n"
