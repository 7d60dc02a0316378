"""Users' rules, and freshness under them."""

import json

import pytest

from tests.unit.cases import build, verdict
from waiter.base.errors import InputError
from waiter.rules.checks import Goal, HealthCheck, parse_check
from waiter.targets.document import from_document


def judged(obj, *forms, fail_on=()):
    return verdict(obj, goal=Goal.parse(list(forms)), fail_on=tuple(map(parse_check, fail_on)))


@pytest.mark.parametrize(
    ("form", "state", "said"),
    [
        ("cel=status.phase == 'Up'", "ready", "status.phase is Up: fine"),
        ("cel=status.phase == 'Down'", "pending", "status.phase is Up: fine"),
        ("cel=status.absent == 1", "pending", "the field absent is missing"),
        ("cel=data.x == 1", "pending", "the field data is missing"),
        ("cel=status.phase", "pending", "not true or false"),
        ("cel=type(status.phase) == string && 'a.b'.split('.').size() == 2", "ready", "status.phase is Up"),
        ("cel=status.all(a, status.many.all(b, status.many.all(c, true)))", "pending", "budget exceeded"),
        ("jsonpath={.status.many[*]}=1", "pending", "matches 200 values"),
        ("cel=size(status.many) > 1.5 && 2u > 1", "ready", "the expression is true"),
        ("jsonpath={.status.note}=a=b", "ready", "status.note is a=b"),
    ],
)
def test_a_rule_and_its_reason(form, state, said):
    found = judged(build({"phase": "Up", "message": "fine", "note": "a=b", "many": [1] * 200}), form)
    assert (found.state, found.rule) == (state, "user")
    assert said in found.reason


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("cel=status.a ==", "does not compile"),
        ("cel=nonsense(1)", "undeclared reference"),
        ("cel=1 + 1", "not true or false"),
        (f"cel={'true && ' * 2000}true", "limit of 10,000 characters"),
        (f"cel={'[0, 1, 2, 3, 4, 5, 6, 7].all(x, ' * 9}true{')' * 9}", "limit of 10,000 iterations"),
        ("conditon=Ready", "did you mean condition?"),
        ("condition=Complete,Failed", "--fail-on=condition=Failed"),
        ("cel=size(status.a) > 1.5 && nonsense(1)", "does not compile"),
        ("condition=", "write it like"),
        ("jsonpath={.a}=", "write it like"),
        ("jsonpath={.a[}", "cannot read"),
        ("jsonpath={.a" + "[0,0]" * 23 + "}", "at most 64"),
        ("jsonpath={..a..b..c}", "at most twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_rule_is_refused_at_once(form, said):
    with pytest.raises(InputError, match=said):
        Goal.parse([form])


def test_all_rules_must_hold_and_any_failure_ends_it():
    obj = build("{phase: Up, conditions: Ready=True}")
    assert judged(obj, "condition=Ready", "jsonpath={.status.phase}=Down").state == "pending"
    assert judged(obj, fail_on=["condition=Broken", "jsonpath={.status.phase}=Up"]).state == "failed"
    assert judged(obj, fail_on=["cel=status.absent"]).state == "pending"
    assert judged(obj, "create", fail_on=["condition=Ready"]).state == "failed"


def test_waiting_for_a_failure_is_not_itself_a_failure():
    job = build("conditions: Failed=True", "Job", "batch/v1")
    assert [judged(job, f"condition={name}").state for name in ("Failed", "Complete")] == ["ready", "failed"]


@pytest.mark.parametrize(
    "form",
    [
        "condition=Ready",
        "cel=status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')",
        'jsonpath={.status.conditions[?(@.type=="Ready")].status}=True',
    ],
)
def test_the_deciding_condition_must_be_fresh_and_no_other(form):
    assert judged(build("conditions: Ready=True@1 Other=True@2", generation=2), form).rule == "freshness"
    assert judged(build("conditions: Ready=True@2 Other=True@1", generation=2), form).state == "ready"


@pytest.mark.parametrize(
    ("form", "state"),
    [
        ("jsonpath={.status.conditions[0].status}=True", "pending"),
        ("jsonpath={.status.conditions[0].type}=Ready", "pending"),
        ("jsonpath={.status.conditions[1].status}=True", "ready"),
        ("cel=status.conditions.all(c, c.status == 'True')", "pending"),
        ("cel=status.conditions[1].status == 'True'", "ready"),
        ("cel=status.parents[0].conditions.exists(c, c.type == 'Bound' && c.status == 'True')", "pending"),
    ],
)
def test_every_condition_that_a_rule_reads_must_be_fresh_however_it_is_reached(form, state):
    status = "{conditions: Ready=True@1 Accepted=True@2, parents: [{conditions: Bound=True@1}]}"
    assert judged(build(status, generation=2), form).state == state


def test_a_rule_reads_the_latest_entry_of_a_log():
    assert judged(build("conditions: Ready=True~1 Ready=False~2"), "condition=Ready").state == "pending"


def test_a_rule_that_also_reads_the_name_still_needs_a_fresh_status():
    obj = build("{observedGeneration: 1, phase: Up}", generation=2)
    assert judged(obj, "cel=metadata.name == 'a' && status.phase == 'Up'").rule == "freshness"


def test_an_object_being_deleted_is_never_ready():
    obj = build("conditions: Ready=True", deletionTimestamp="2026-01-01T00:00:00Z")
    assert {judged(obj, *forms).state for forms in ([], ["condition=Ready"], ["create"], ["delete"])} == {"pending"}


@pytest.mark.parametrize(("status_second", "proven"), [(9, False), (10, False), (11, True)])
def test_managed_fields_must_show_a_strictly_later_write(status_second, proven):
    writes = [("f:spec", 10), ("f:status", status_second), ("f:metadata", 30)]
    managed = [{"fieldsV1": {field: {}}, "time": f"2026-01-01T00:00:{second:02}Z"} for field, second in writes]
    found = verdict(build("conditions: Ready=True", generation=2, managedFields=managed))
    assert (found.state, found.proven) == ("ready", proven)
    assert verdict(build("conditions: Stalled=True", generation=2, managedFields=managed)).state == (
        "failed" if proven else "pending"
    )


@pytest.mark.parametrize(
    ("status", "state"),
    [
        ("conditions: Issuing=True Ready=False", "pending"),
        ("conditions: Issuing=False Ready=False", "failed"),
        ("conditions: Issuing=False Ready=True", "ready"),
        (None, "pending"),
    ],
)
@pytest.mark.parametrize("kind", [{"kind": "Widget"}, {}], ids=["one kind", "the whole group"])
def test_fluxs_expressions_in_fluxs_order(status, state, kind):
    def every(name, value):
        return f"status.conditions.filter(e, e.type == '{name}').all(e, e.status == '{value}')"

    rule = {
        "apiVersion": "example.com/v9",
        "inProgress": every("Issuing", True),
        "failed": every("Ready", False),
        "current": every("Ready", True),
    }
    checks = from_document(json.dumps({"healthCheckExprs": [rule | kind]}).encode()).health_checks
    found = verdict(build(status), health_checks=checks)
    assert (found.state, found.rule) == (state, "user")


@pytest.mark.parametrize(
    ("bundles", "to_pass", "to_fail"),
    [([None, None], "pending", "ready"), (["a", None], "pending", "failed"), (["a", "b"], "ready", "failed")],
)
def test_a_path_to_several_members_passes_on_all_and_fails_on_any(bundles, to_pass, to_fail):
    obj = build("conditions: Ready=True") | {"webhooks": [{"config": {"ca": each} if each else {}} for each in bundles]}
    rule = "jsonpath={.webhooks[*].config.ca}"
    assert verdict(obj, goal=Goal.parse([rule])).state == to_pass
    assert verdict(obj, fail_on=(parse_check(rule),)).state == to_fail
    assert verdict(obj, goal=Goal.parse([f"{rule}=a"])).state == "pending"


@pytest.mark.parametrize(
    ("rule", "state"),
    [("condition=Failed", "failed"), ("condition=Complete", "ready"), ("jsonpath={.metadata.labels.a}", "pending")],
)
def test_what_a_completed_job_can_never_show_fails_at_once(rule, state):
    job = build("conditions: Complete=True", "Job") | {"apiVersion": "batch/v1"}
    assert verdict(job, goal=Goal.parse([rule])).state == state


def test_a_flux_rule_that_is_true_of_nothing_says_which_it_is_and_on_what():
    failed = parse_check("cel=status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'False')")
    check = HealthCheck("example.com", "Widget", parse_check("cel=true"), failed=failed)
    reasons = [
        verdict(build(each), health_checks=(check,)).reason for each in ({"conditions": []}, "conditions: A=True")
    ]
    assert all("the `failed` rule of healthCheckExprs" in each for each in reasons)
    assert "status.conditions is empty" in reasons[0]
    assert "status.conditions has only A" in reasons[1]
