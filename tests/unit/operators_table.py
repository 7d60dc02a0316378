"""Writes docs/operators.md from the catalogue and the test cases."""

from collections import defaultdict

from tests.support.tools import ROOT
from tests.unit.cases import operator_cases
from waiter.readiness import catalogue
from waiter.resources.types import group_of

PAGE = ROOT / "docs/operators.md"
HEAD = """# Operators

This page is generated from the catalogue and the test cases. A kind that is not here is judged by
[the conventions](readiness.md#conventions). The cases are model-written statuses; no operator was run.

## In the catalogue

Each name links to the source that its entry was checked against. The first row that fits decides. `Stalled` is always
a failure. The rules in full are in [catalogue.yaml](../waiter/readiness/catalogue.yaml).

| Operator | Groups | Kinds | Ready | Failed |
|---|---|---|---|---|
"""


def code(items, joint=", "):
    return joint.join(f"`{item}`".replace("|", "\\|") for item in items)


def page():
    rows = []
    for entry in (each.written for each in catalogue.entries()):
        kinds = code(entry["kinds"]) + (f" when {code(entry['when'], ' and ')}" if "when" in entry else "")
        ready = "it exists and shows no trouble" if entry.get("noStatus") else entry.get("expected")
        ready = (ready or code(entry["for"], " and ")) + (
            f"; settles in {entry['settle']}" if "settle" in entry else ""
        )
        cells = [f"[{entry['operator']}]({entry['source']})", code(entry["groups"]), kinds, ready]
        rows.append(f"| {' | '.join(cells)} | {code(entry.get('failOn', ()), ' or ')} |\n")
    plain, listed = defaultdict(dict), set()
    for operator, obj, _ in operator_cases():
        plain[operator][obj["kind"]] = None
        if catalogue.find(group_of(obj), obj["kind"], obj):
            listed.add((operator, obj["kind"]))
    rows.append("\n## Tested under the conventions\n\n| Operator | Kinds |\n|---|---|\n")
    for operator, kinds in sorted(plain.items()):
        if unlisted := [kind for kind in kinds if (operator, kind) not in listed]:
            rows.append(f"| {operator} | {code(unlisted)} |\n")
    return HEAD + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page())
