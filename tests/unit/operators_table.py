"""Writes docs/operators.md from the catalogue and the test cases."""

from collections import defaultdict
from pathlib import Path

import yaml

from tests.support.tools import ROOT
from tests.unit.cases import operator_cases
from waiter.readiness import catalogue
from waiter.resources.types import group_of

PAGE = ROOT / "docs/operators.md"
NOTES = yaml.safe_load(Path(__file__).with_name("operator_notes.yaml").read_text())
HEAD = """# Operators

Look your kind up here. If it is missing, [the conventions](readiness.md#conventions) judge it.
[The last table](#run-or-only-read) says which operators were run. This page is generated.

## In the catalogue

Read a row like this: a cert-manager `CertificateRequest` is ready when its `Ready` condition is true, and some of its
states end the wait at once with exit 3. The first row that fits decides. Each name links to what the entry was
checked against, and [catalogue.yaml](../waiter/readiness/catalogue.yaml) has the exact rules.

| Operator | Groups | Kinds | Ready when | Can fail at once |
|---|---|---|---|---|
"""


def code(items):
    return ", ".join(f"`{item}`" for item in items)


def ready_when(entry):
    written = entry.written
    said = entry.in_words
    if written.get("workloads") == "always":
        said += ". It always owns workloads"
    if stable_for := written.get("stableFor"):
        said += ". That must last " + ("for a time that its spec decides" if "cel=" in stable_for else stable_for)
    return said + (f". It settles in {written['settle']}" if "settle" in written else "")


def limits(operators):
    rows = [
        "\n## Run, or only read\n\n"
        "An operator that was run had a real API server, and its pods were played. For the others, the source or the\n"
        "CRD was read, and the statuses in the tests are model-written. No status shows a change to something that\n"
        "the object only refers to, such as a Secret, until its operator has looked. Where a status hides\n"
        "its pods, [the workloads that it owns](readiness.md#owned-workloads) still hold it back.\n\n"
        "| Operator | Run | What else its status cannot tell |\n|---|---|---|\n"
    ]
    for operator in sorted(operators, key=str.lower):
        own = [entry for entry in catalogue.entries() if entry.written["operator"] == operator]
        silent = [kind for entry in own if entry.written.get("noStatus") for kind in entry.written["kinds"]]
        notes = NOTES.get(operator, {})
        cannot = notes.get("cannot") or (silent and "Whether the kinds that need no status have taken effect.")
        rows.append(f"| {operator} | {notes.get('run', 'Only read')} | {cannot or 'Nothing known.'} |\n")
    return "".join(rows)


def page():
    rows = []
    for entry in catalogue.entries():
        written = entry.written
        kinds = code(written["kinds"]) + (" (some)" if "when" in written else "")
        cells = [f"[{written['operator']}]({written['source']})", code(written["groups"]), kinds, ready_when(entry)]
        rows.append(f"| {' | '.join(cells)} | {'yes' if 'failOn' in written else ''} |\n")
    rows.sort(key=lambda row: row.partition("]")[0].lower())
    plain, listed = defaultdict(dict), set()
    for operator, obj, _ in operator_cases():
        plain[operator][obj["kind"]] = None
        entry = catalogue.find(group_of(obj), obj["kind"], obj)
        if entry is not catalogue.NONE:
            listed.add((operator, obj["kind"]))
    rows.append("\n## Tested under the conventions\n\n| Operator | Kinds |\n|---|---|\n")
    for operator, kinds in sorted(plain.items(), key=lambda pair: pair[0].lower()):
        if unlisted := [kind for kind in kinds if (operator, kind) not in listed]:
            rows.append(f"| {operator} | {code(unlisted)} |\n")
    return HEAD + "".join(rows) + limits(plain.keys() | NOTES.keys())


if __name__ == "__main__":
    PAGE.write_text(page())
