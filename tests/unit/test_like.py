"""`like`: a status that users give as a healthy one."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.cases import build, operator_cases, verdict
from waiter.base.errors import InputError
from waiter.readiness.examples import ExampleContext, telling_part
from waiter.targets.document import from_document

# A healthy status; others that must pass; others that must not.
LESSONS = yaml.safe_load("""
- - "{phase: Cruise, members: {up: 3, wanted: 3}, id: w-1, since: '2026-01-01T00:00:00Z'}"
  - - "{phase: Cruise, members: {up: 5, wanted: 5}, id: w-2, since: '2027-01-01T00:00:00Z'}"
    - "{phase: cruise, members: {up: 1, wanted: 1}, failed: 0, conditions: Degraded=False}"
  - - "{phase: Climb, members: {up: 3, wanted: 3}}"
    - "{phase: Cruise, members: {up: 2, wanted: 3}}"
    - "{phase: Cruise, members: {up: 0, wanted: 0}}"
    - "{phase: Cruise, members: {wanted: 3}}"
    - "{phase: Cruise}"
    - "{phase: Cruise, members: {up: 3, wanted: 3, down: 1}}"
    - "{phase: Cruise, members: {up: 3, wanted: 3}, error: no disk}"
    - "{phase: Cruise, members: {up: 3, wanted: 3}, message: failed to mount}"
    - "{phase: Cruise, members: {up: 3, wanted: 3}, conditions: Ready=False}"
    - "{phase: Cruise, members: {up: 3, wanted: 3}, conditions: Wobbly=True}"
    - "{phase: Cruise, members: {up: 3, wanted: 3}, syncState: Drift}"
    - null
- - "conditions: Frobbed=True Oiled=True Degraded=False"
  - ["conditions: Oiled=True Frobbed=True/Anything"]
  - - "conditions: Frobbed=True"
    - "conditions: Frobbed=True Oiled=False"
    - "conditions: Frobbed=True Oiled=Unknown"
    - "conditions: Frobbed=True/Creating Oiled=True"
    - "conditions: Frobbed=True Oiled=True Degraded=True"
- - "{nodes: {a-0: {mode: Lead}, a-1: {mode: Follow}}, state: 1}"
  - ["{nodes: {b-0: {mode: Lead}, b-1: {mode: Follow}, b-2: {mode: Follow}}, state: 1}"]
  - - "{nodes: {b-0: {mode: Lead}, b-1: {mode: Adrift}}, state: 1}"
    - "{nodes: {b-0: {mode: Follow}, b-1: {mode: Follow}}, state: 1}"
    - "{nodes: {}, state: 1}"
    - "{nodes: {b-0: {mode: Lead}}, state: 2}"
- - "{state: Steady, currentRevision: a1, updateRevision: a1}"
  - ["{state: Steady, currentRevision: b2, updateRevision: b2}"]
  - ["{state: Steady, currentRevision: a1, updateRevision: b2}", "{state: Steady}"]
- - "{state: Cluster a is humming}"
  - []
  - ["{state: Cluster a is not humming}", "{state: Cluster a is humming (0 members)}"]
- ["phase: 03-Cruise", [], ["phase: 02-Climb", "phase: 03-Stall"]]
- ["state: HTTP 200", [], ["state: HTTP 503"]]
- ["state: Replicated 100%", [], ["state: Replicated 12%"]]
- ["state: 'Cluster: formed'", [], ["state: 'Cluster: split'"]]
- - "{phase: Cruise, probe: HTTP 200, sync: 100%}"
  - []
  - ["{phase: Cruise, probe: HTTP 503, sync: 100%}", "{phase: Cruise, probe: HTTP 200, sync: 9%}"]
- ["{phase: Cruise, replication: streaming}", [], ["{phase: Cruise, replication: catchup}", "phase: Cruise"]]
- - "{phase: Cruise, link-mode: in-step, lag: 0}"
  - ["{phase: Cruise, link-mode: in-step}"]
  - ["{phase: Cruise, link-mode: adrift}", "{phase: Cruise, link-mode: in-step, lag: 90}"]
- - "{phase: Cruise, up: '3', wanted: '3'}"
  - ["{phase: Cruise, up: '5', wanted: '5'}"]
  - ["{phase: Cruise, up: '1', wanted: '3'}"]
- - "{phase: Cruise, members: [{name: a-0, role: primary}, {name: a-1, role: replica}]}"
  - ["{phase: Cruise, members: [{name: b-0, role: replica}, {name: b-1, role: primary}]}"]
  - - "{phase: Cruise, members: [{name: a-0, role: primary}, {name: a-1, role: orphan}]}"
    - "{phase: Cruise, members: [{name: a-0, role: replica}, {name: a-1, role: replica}]}"
- - "{handle: x-1, endpoint: 'https://a.example.com'}"
  - ["{handle: y-2, endpoint: 'https://b.example.com'}"]
  - ["{handle: y-2}", "{handle: y-2, endpoint: e, phase: Hatch}"]
- ["phase: Stage3", ["phase: Stage3"], ["phase: Stage2"]]
- ["phase: 运行中", ["phase: 运行中"], ["phase: 创建中"]]
- - "{armed: true, bypass: false}"
  - ["{armed: true}"]
  - ["{armed: false}", "{armed: true, bypass: true}", "{bypass: false}"]
""")


def telling(status):
    obj = build(status)
    return telling_part(obj["status"], ExampleContext.from_object(obj))


@pytest.mark.parametrize(
    ("healthy", "status", "state"),
    [
        (healthy, status, state)
        for healthy, alike, unlike in LESSONS
        for statuses, state in (([healthy, *alike], "ready"), (unlike, "pending"))
        for status in statuses
    ],
)
def test_an_example_passes_its_like_and_nothing_else(healthy, status, state):
    for example in (telling(healthy), build(healthy)["status"]):
        assert verdict(build(status), like=(example,)).state == state


def test_trouble_is_excused_only_if_the_example_has_it_too():
    like = ({"phase": "Cruising", "lastError": "*"},)
    statuses = ("phase: Cruising", "{phase: Cruising, lastError: it broke}", "{phase: Cruising, error: it is broken}")
    assert [verdict(build(each), like=like).state for each in statuses] == ["ready", "ready", "pending"]


def test_freshness_failure_deletion_and_a_rule_still_apply():
    like = (telling("conditions: Frobbed=True"),)
    assert verdict(build("conditions: Frobbed=True@1", generation=2), like=like).rule == "freshness"
    assert (
        verdict(build("{conditions: Frobbed=True, observedGeneration: 1}", generation=2), like=like).rule == "freshness"
    )
    assert verdict(build("conditions: Frobbed=True Stalled=True"), like=like).state == "failed"
    assert verdict(build("conditions: Frobbed=True", deletionTimestamp="now"), like=like).state == "pending"
    target = {"resource": "widgets", "name": "a", "like": like, "for": "jsonpath={.status.id}"}
    criteria = vars(from_document(json.dumps({"targets": [target]})).targets[0].criteria)
    states = [
        verdict(build(each), **criteria).state
        for each in ("conditions: Frobbed=True", "id: 1", "{id: 1, conditions: Frobbed=True}")
    ]
    assert states == ["pending", "pending", "ready"]


def test_a_value_that_repeats_the_spec_must_go_on_doing_so_and_is_not_copied():
    def widget(asked, reported):
        return build({"phase": "Cruise", "mode": reported}) | {"spec": {"mode": asked}}

    healthy = widget("swordfish", "swordfish")
    like = (telling_part(healthy["status"], ExampleContext.from_object(healthy)),)
    assert "swordfish" not in str(like)
    assert [verdict(widget("lead", each), like=like).state for each in ("lead", "adrift")] == ["ready", "pending"]


@pytest.mark.parametrize("example", [{}, {"observedGeneration": 1}, build("phase: Cruise")])
def test_an_example_that_would_pass_anything_is_refused(example):
    with pytest.raises(InputError, match="example 1"):
        from_document(json.dumps({"overrides": [{"resource": "widgets", "like": [example]}]}))


def test_every_healthy_case_of_the_catalogue_teaches_an_example_that_stays_the_same():
    learnt = 0
    for _, obj, state in operator_cases():
        if state == "ready" and (kept := telling_part(obj.get("status"), ExampleContext.from_object(obj))):
            assert telling_part(kept, ExampleContext(obj["kind"])) == kept
            learnt += 1
    assert learnt > 100


KEYS = st.sampled_from(
    ["phase", "conditions", "type", "status", "reason", "ready", "failed", "a-0", "*", "", "name", "_"]
)
SCALARS = (
    st.none() | st.booleans() | st.integers(-1, 2) | st.sampled_from(["", "*", "=1", "True", "False", "Up", "1/1"])
)
STATUSES = st.dictionaries(
    KEYS, st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8)
)


@settings(max_examples=500)
@given(STATUSES, STATUSES)
def test_no_example_and_no_status_can_crash_it(example, status):
    obj = build(None) | {"status": status}
    assert verdict(obj, like=(example,)).state in ("ready", "pending", "failed")
