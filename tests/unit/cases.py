"""Objects from the short form that the tables of cases use."""

import re
from pathlib import Path

import yaml

from waiter.readiness.criteria import Criteria
from waiter.readiness.offline import Definitions

OPERATORS = yaml.safe_load(Path(__file__).with_name("operators.yaml").read_text())


def expand(node, key=None):
    if key == "conditions" and isinstance(node, str):
        parts = (re.fullmatch(r"(.+?)=(\w+)(?:/(\w+))?(?:@(\d+))?", word).groups() for word in node.split())
        fields = ("type", "status", "reason", "observedGeneration")
        return [
            {name: int(value) if value.isdigit() else value for name, value in zip(fields, each, strict=True) if value}
            for each in parts
        ]
    if isinstance(node, dict):
        return {name: expand(child, name) for name, child in node.items()}
    return [expand(child) for child in node] if isinstance(node, list) else node


def build(status, kind="Widget", version="example.com/v1", spec=None, **metadata):
    """A status given as text is YAML."""
    status = expand(yaml.safe_load(status) if isinstance(status, str) else status)
    obj = {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": "a", "namespace": "ns", "generation": 1} | metadata,
    }
    return obj | {"spec": spec or {}} | ({} if status is None else {"status": status})


def verdict(obj, *crds, **criteria):
    return Definitions(crds).judge(obj, Criteria(**criteria))


def operator_cases():
    """Yield the operator, an object, and its state."""
    for item in OPERATORS:
        for version, *kinds in map(str.split, item["kinds"]):
            for kind, state in ((kind, state) for kind in kinds for state in ("ready", "pending", "failed")):
                for status in item.get(state, ()):
                    yield (
                        item["operator"],
                        build(status, kind, version, item.get("spec"), **item.get("metadata", {})),
                        state,
                    )
