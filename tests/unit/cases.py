"""Objects from the short form that the tables of cases use."""

import re
from pathlib import Path

import yaml

from tests.support.kinds import OPEN, Kind
from waiter.readiness import precedence
from waiter.readiness.case import Case
from waiter.readiness.criteria import Criteria
from waiter.readiness.offline import Definitions

OPERATORS = yaml.safe_load(Path(__file__).with_name("operators.yaml").read_text())


def _condition(word):
    """Type=Status/Reason@observedGeneration~second"""
    name, value, reason, observed, second = re.fullmatch(r"(.+?)=(\w+)(?:/(\w+))?(?:@(\d+))?(?:~(\d))?", word).groups()
    fields = {"type": name, "status": value, "reason": reason, "observedGeneration": observed and int(observed)}
    fields["lastTransitionTime"] = second and f"2026-01-01T00:00:0{second}Z"
    return {key: item for key, item in fields.items() if item is not None}


def crd_for(obj, status):
    """A CRD with the status subresource, whose status has this schema, or none."""
    group, version = obj["apiVersion"].split("/")
    properties = {"spec": OPEN} | ({} if status is None else {"status": status})
    return Kind(obj["kind"], group, version, schema={"type": "object", "properties": properties}).crd()


def closed(**fields):
    return {
        "type": "object",
        "properties": {
            name: {"type": kind} | ({"items": OPEN} if kind == "array" else {}) for name, kind in fields.items()
        },
    }


def expand(node, key=None):
    if key == "conditions" and isinstance(node, str):
        return [_condition(word) for word in node.split()]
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


def judge(obj, criteria, traits):
    """Its own verdict, with its holds."""
    return precedence.judge(Case.build(obj, criteria, traits))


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
