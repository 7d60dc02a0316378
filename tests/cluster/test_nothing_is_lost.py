"""For generated pairs of schemas and stored values, the server itself judges what the comparison lets through."""

import json
import random

import pytest

from tests.support.api import eventually
from tests.support.kinds import OPEN, Kind
from waiter.schemas.narrowing import narrowing
from waiter.schemas.plain import plain

PAIRS = 250
WORDS = ["", "a", "ab", "abc", "7", "2026-01-01"]
LIMITS = {
    "string": [{"enum": ["a", "ab"]}, {"maxLength": 1}, {"minLength": 2}, {"pattern": "^a"}, {"format": "date"}],
    "integer": [{"maximum": 2}, {"maximum": 2, "exclusiveMaximum": True}, {"minimum": 1}, {"multipleOf": 2}],
    "number": [{"maximum": 1.5}, {"minimum": 0, "exclusiveMinimum": True}],
    "boolean": [],
    "array": [{"maxItems": 1}, {"minItems": 1}],
    "object": [{"maxProperties": 1}, {"minProperties": 1}, OPEN],
}
LIMITS["integer"] += [{"x-kubernetes-validations": [{"rule": "self != 2"}]}, {"not": {"enum": [1]}}]
LIMITS["string"] += [{"anyOf": [{"maxLength": 0}, {"minLength": 3}]}]


def some_schema(dice, depth=0):
    kind = dice.choice(["string", "integer", "number", "boolean", *["array", "object", "object"] * (depth < 2)])
    schema = {"type": kind} | dice.choice([{}, {}, {}, {"nullable": True}, *LIMITS[kind]])
    if kind == "array":
        schema["items"] = some_schema(dice, depth + 1)
        if schema["items"]["type"] == "string" and "nullable" not in schema["items"] and dice.random() < 0.4:
            schema["x-kubernetes-list-type"] = "set"
    elif kind == "object" and dice.random() < 0.25 and "x-kubernetes-preserve-unknown-fields" not in schema:
        schema["additionalProperties"] = some_schema(dice, depth + 1)
    elif kind == "object":
        schema["properties"] = {name: some_schema(dice, depth + 1) for name in dice.sample("abc", dice.randint(1, 3))}
        schema["required"] = dice.sample(sorted(schema["properties"]), dice.choice([0, 0, 1]))
    return schema


def changed(dice, schema):
    luck = dice.random()
    if luck < 0.15:
        return some_schema(dice, 1)
    if luck < 0.6 and "items" in schema:
        return {"type": "array", "items": changed(dice, schema["items"])}
    if luck < 0.7 and "properties" in schema:
        kept = {name: changed(dice, each) for name, each in schema["properties"].items() if dice.random() < 0.8}
        return {
            "type": "object",
            "properties": kept,
            "required": dice.sample(sorted(kept), min(len(kept), 1))[: luck < 0.3],
        }
    shape = {key: schema[key] for key in ("type", "items", "properties", "additionalProperties") if key in schema}
    return shape | dice.choice([{}, *(each for each in LIMITS[schema["type"]] if each is not OPEN)])


def some_value(dice, schema):
    if schema.get("nullable") and dice.random() < 0.4:
        return None
    if schema["type"] == "array":
        return [some_value(dice, schema["items"]) for _ in range(dice.randint(0, 2))]
    if schema["type"] == "object":
        fields = schema.get("properties") or dict.fromkeys("ab", schema.get("additionalProperties", {"type": "string"}))
        return {
            name: some_value(dice, each)
            for name, each in (fields | {"d": {"type": "string"}}).items()
            if dice.random() < 0.7
        }
    return dice.choice(
        {"string": WORDS, "integer": [0, 1, 2, 3], "number": [0, 1, 1.5, 2.5], "boolean": [True, False]}[schema["type"]]
    )


def whole(fields):
    return {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}


@pytest.mark.parametrize("seed", range(2))
def test_what_is_let_through_reads_back_whole_and_what_is_refused_would_not(api, namespace, waiter, seed):
    dice = random.Random(seed)
    old = {f"p{index}": some_schema(dice) for index in range(PAIRS)}
    new = {name: changed(dice, schema) for name, schema in old.items()}
    kind, twin = Kind(schema=whole(old)).install(api), Kind(schema=whole(new)).install(api)

    def written(to, name, spec):
        """What the server keeps of a new object, or None. It is stricter with those than with one that is there."""
        obj = to.object(name, namespace) | {"spec": spec}
        answer = api.send("POST", api.path(obj, named=False), obj)
        return answer.json()["spec"] if answer.status == 201 else None

    stored = {name: written(kind, name, {name: some_value(dice, schema)}) for name, schema in old.items()}
    stored = {name: spec for name, spec in stored.items() if spec}
    less = narrowing(plain(whole(old)), plain(whole(new)))
    refused = {name for name, spec in stored.items() if any(less.harm_to({"spec": spec}))}
    harmed = {name for name, spec in stored.items() if written(twin, name, spec) != spec}
    assert [(old[name], new[name], stored[name]) for name in refused ^ harmed] == []
    assert 20 < len(refused) < len(stored) - 20

    api.patch(kind.crd(), {"metadata": {"labels": {"example.com/version": "1.0"}}})

    def apply(fields):
        given = json.dumps(Kind(group=kind.group, schema=whole(fields)).crd(labels={"example.com/version": "2.0"}))
        return waiter("apply-crds", "-f", "-", stdin=given, kubeconfig=api.kubeconfig())

    apply(new).ends(3)
    apply(new | {name: old[name] for name in refused} | {"added": {"type": "string"}}).ends(0)
    assert eventually(lambda: written(kind, f"probe-{dice.random()}", {"added": "a"}))
    for obj in api.list(f"{kind.group}/v1", kind.kind, namespace):
        if spec := stored.get(obj["metadata"]["name"]):
            obj["metadata"]["labels"] = {"written": "again"}
            assert api.call("PUT", api.path(obj), obj)["spec"] == spec
