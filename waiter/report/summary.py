"""The summary of an outcome, worst news first."""

import signal
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from waiter.base.durations import format_duration
from waiter.base.fields import Json, clip, listing
from waiter.engine.model import Cause, End, Observation, Outcome, without_numbers
from waiter.report.text import printable
from waiter.rules.verdict import Gap, State

MOST_ALONE = 10
"""More objects than this are grouped by reason."""
MOST_GROUPS = 20
TERMINATION_BYTES = 4096


def grouped(lines: list[Observation]) -> list[list[Observation]]:
    """Reasons that differ only in the object's name or in numbers count as one."""
    if len(lines) <= MOST_ALONE:
        return [[line] for line in lines]
    groups = defaultdict(list)
    for line in lines:
        name = line.subject.name
        reason = line.verdict.reason
        likeness = without_numbers(reason.replace(name, "") if name[2:] else reason)
        groups[label(line), line.subject.kind, likeness].append(line)
    return sorted(groups.values(), key=len, reverse=True)


def name_of(group: list[Observation]) -> str:
    if len(group) == 1:
        return str(group[0].subject)
    return f"{len(group)} of kind {group[0].subject.kind} ({listing([line.subject.path for line in group], 5)})"


def reason_of(group: list[Observation]) -> str:
    first = group[0]
    same = all(line.verdict.reason == first.verdict.reason for line in group)
    return first.verdict.reason + ("" if same else f" (for {first.subject.path}; the others are alike)")


def bad_news(outcome: Outcome) -> list[list[Observation]]:
    groups = grouped([line for line in outcome.lines if line.verdict.state is not State.READY])
    refused = outcome.end is End.REFUSED
    return sorted(
        groups,
        key=lambda group: (
            group[0].verdict.optional,
            group[0].verdict.state is not State.FAILED,
            refused and not group[0].verdict.hint,
        ),
    )


def label(line: Observation) -> str:
    is_excused = line.verdict.optional and line.verdict.state is not State.READY
    return f"{line.verdict.state} (optional)" if is_excused else line.verdict.state


def describe(cause: Cause) -> str:
    chain = " > ".join(f"{each.kind} {each.name}" for each in cause.chain)
    others = f" (and {cause.alike - 1} more like it)" if cause.alike > 1 else ""
    return f"{chain}{others}: {cause.reason}" if chain else cause.reason


def counts(lines: list[Observation]) -> str:
    counted = Counter(map(label, lines))
    labels = [*State, *sorted(counted.keys() - set(State))]
    return ", ".join(f"{counted[each]} {each}" for each in labels if counted[each]) or "nothing to wait for"


def headline(outcome: Outcome) -> str:
    what = {End.READY: "ready", End.NOT_READY: "not ready", End.FAILED: "failed", End.REFUSED: "access refused"}
    ended = what.get(outcome.end) or f"ended by {signal.Signals(outcome.signal).name}"
    unproven = sum(not line.verdict.proven and line.verdict.state is State.READY for line in outcome.lines)
    note = f" ({unproven} unproven)" if unproven else ""
    took = f" after {format_duration(outcome.elapsed)}" if outcome.elapsed else ""  # `check` takes no time
    return f"{ended}{took}: {counts(outcome.lines)}{note}"


def _causes(group: list[Observation], *, with_logs: bool = False) -> Iterator[str]:
    """Like causes beneath the members of a group count as one."""
    alike: dict[str, Cause] = {}
    for cause in (cause for line in group for cause in line.causes):
        known = alike.get(key := cause.likeness)
        alike[key] = known._replace(alike=known.alike + cause.alike) if known else cause
    for cause in list(alike.values())[:3]:
        yield f"  cause: {describe(cause)}"
        if cause.hint:
            yield f"  see: {cause.hint}"
        if with_logs:
            yield from (f"  log: {line}" for line in cause.last_lines)


def _blocks(outcome: Outcome, *, with_logs: bool) -> list[tuple[int, list[str]]]:
    """The lines about each group, and how many objects they cover."""
    blocks = []
    hinted = {""}
    for group in bad_news(outcome):
        first = group[0]
        lasted = f" for {format_duration(first.lasted)}" if first.lasted and first.lasted >= 0.1 else ""
        rows = [f"{label(first)}: {name_of(group)}", f"  seen{lasted}: {reason_of(group)}"]
        if first.verdict.expected:
            rows.append(f"  expected: {first.verdict.expected}")
        rows += _causes(group, with_logs=with_logs)
        rows += [f"  event: {event}" for event in first.events]
        if first.verdict.hint not in hinted:
            rows.append(f"  hint: {first.verdict.hint}")
        hinted.add(first.verdict.hint)
        blocks.append((len(group), rows))
    return blocks + [(0, [f"warning: {name_of(group)}: {reason_of(group)}"]) for group in _warned(outcome)]


def _warned(outcome: Outcome) -> list[list[Observation]]:
    """What is ready with a warning, which takes the place of its reason."""
    warned = [
        line._replace(verdict=replace(line.verdict, reason=line.verdict.warning))
        for line in outcome.lines
        if line.verdict.warning and line.verdict.state is State.READY
    ]
    return grouped(warned)


def _write(outcome: Outcome, blocks: list[tuple[int, list[str]]], shown: int, width: int) -> str:
    rows = [f"waiter: {headline(outcome)}"]
    for _, block in blocks[:shown]:
        rows += [row[: len(row) - len(row.lstrip())] + clip(printable(row.lstrip()), width) for row in block]
    rows += [f"hint: {clip(printable(note), width)}" for note in outcome.notes]
    rows += [f"warning: {clip(printable(warning), width)}" for warning in outcome.warnings[:MOST_ALONE]]
    if rest := sum(count for count, _ in blocks[shown:]):
        rows.append(f"... and {rest} more that are not ready")
    return "\n".join(rows) + "\n"


def summaries(outcome: Outcome) -> tuple[str, str]:
    """The summary in full, and one that fits a termination message: by shorter lines first, and then by fewer.

    The second goes into the cluster, where more people can read it, so it quotes no container's log.
    """
    blocks = _blocks(outcome, with_logs=False)
    sizes = [(MOST_GROUPS, width) for width in (100_000, 1000)] + [(shown, 500) for shown in range(MOST_GROUPS, 0, -1)]
    versions = (_write(outcome, blocks, *size) for size in [*sizes, (1, 250), (1, 120), (1, 40)])
    full = _write(outcome, _blocks(outcome, with_logs=True), *sizes[0])
    return full, next(
        (each for each in versions if len(each.encode()) <= TERMINATION_BYTES), f"waiter: {headline(outcome)}\n"
    )


def worst_news(outcome: Outcome, with_hints: int = 0) -> str:
    """What is not ready and why, in one line."""
    said = []
    for group in bad_news(outcome)[:MOST_ALONE]:
        causes = (f"cause: {describe(cause)}" for cause in group[0].causes[:1])
        said.append("; ".join([f"{name_of(group)}: {clip(reason_of(group), 450)}", *causes]))
    hints = (group[0].verdict.hint for group in bad_news(outcome) if outcome.end is not End.READY)
    said += [f"hint: {hint}" for hint in islice(filter(None, hints), with_hints)]
    return printable(" | ".join(said))


def warnings_of(outcome: Outcome) -> list[str]:
    return [*outcome.warnings, *(f"{name_of(group)}: {reason_of(group)}" for group in _warned(outcome))]


def in_one_line(outcome: Outcome, limit: int) -> str:
    news = [worst_news(outcome, with_hints=1), *(f"hint: {printable(each)}" for each in outcome.notes)]
    warnings = [f"warning: {printable(each)}" for each in warnings_of(outcome)]
    # Why a failure has passed must not be what is cut off.
    said = [*warnings[:1], *news, *warnings[1:]] if outcome.is_excused else [*news, *warnings]
    return clip(". ".join(filter(None, (f"waiter: {headline(outcome)}", *said))), limit)


def as_json(outcome: Outcome) -> Json:
    objects = []
    for line in outcome.lines:
        subject = line.subject
        verdict = line.verdict
        lasted = line.lasted
        events = line.events
        extras: Json = {
            "selection": subject.selection[1:-1],
            "field": verdict.field,
            "hint": verdict.hint,
            "warning": verdict.warning,
            "events": events,
            "optional": verdict.optional,
            "causes": list(map(_cause_as_json, line.causes)),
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
    return {"state": outcome.state, "objects": objects} | ({"warnings": outcome.warnings} if outcome.warnings else {})


def _cause_as_json(cause: Cause) -> Json:
    chain = [
        {"apiVersion": each.api_version, "kind": each.kind, "namespace": each.namespace, "name": each.name}
        for each in cause.chain
    ]
    extras = {key: value for key, value in (("hint", cause.hint), ("log", cause.last_lines)) if value}
    return {"chain": chain, "reason": cause.reason, "count": cause.alike} | extras


def as_table(outcome: Outcome) -> str:
    """Every verdict with what decided it, for `waiter check`."""
    rows = []
    for line in outcome.lines:
        subject = line.subject
        verdict = line.verdict
        decided = ", ".join(filter(None, (f"rule: {verdict.rule}", verdict.field and f"field: {verdict.field}")))
        rows.append(
            printable(f"{label(line)}: {subject}: {verdict.reason} [{decided}{'' if verdict.proven else ', unproven'}]")
        )
        if verdict.gap is Gap.MEANING:
            rows.append(f"  hint: {printable(verdict.hint)}")
        rows += ["  " + printable(row.lstrip()) for row in _causes([line])]
    rows += [f"warning: {printable(warning)}" for warning in outcome.warnings]
    return "\n".join(rows) + "\n"
