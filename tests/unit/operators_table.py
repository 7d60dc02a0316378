"""Writes docs/operators.md from the catalogue and the test cases."""

from collections import defaultdict

from tests.support.tools import ROOT
from tests.unit.cases import operator_cases
from waiter.readiness import catalogue
from waiter.resources.types import group_of

PAGE = ROOT / "docs/operators.md"
HEAD = """# Operators

Look your kind up here. If it is missing, [the conventions](readiness.md#conventions) judge it.
The statuses in the tests are model-written; no operator was run. This page is generated.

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
        said += ". Use `owned` to wait for its pods"
    return said + (f". It settles in {written['settle']}" if "settle" in written else "")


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
    return HEAD + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page())
