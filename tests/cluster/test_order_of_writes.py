"""What real operators write, in the order in which they write it. No saved object shows these faults."""

import time

import pytest

from tests.support.kinds import Kind, condition, ready

RUN_NEW, RUN_TYPE = (f"workspace.app.terraform.io/run-{what}" for what in ("new", "type"))


@pytest.fixture
def create(api, namespace):
    """Return an object of that operator's kind, and how to name it."""

    def made(kind, version, status=None, spec=None, **metadata):
        installed = Kind(kind, *version.split("/")).install(api)
        return api.create(installed.object("a", namespace, status, spec, **metadata)), f"{installed.name}/a"

    return made


def run(number, state, generation=1):
    return {
        "observedGeneration": generation,
        "workspaceID": "ws-1",
        "runStatus": {"id": f"run-{number}", "status": state},
    }


@pytest.fixture
def workspace(create):
    return lambda status, **spec: create("Workspace", "app.terraform.io/v1alpha2", status, {"organization": "a"} | spec)


def test_a_workspace_with_version_control_waits_for_its_first_run(api, workspace, wait):
    made, target = workspace({"observedGeneration": 1, "workspaceID": "ws-1"}, versionControl={"repository": "a/b"})
    running = wait(target).says("run-new").says("every 5 minutes").keeps_running()
    api.set_status(made, run(1, "applied"))
    running.ends(0)


def test_an_old_error_does_not_fail_the_upgrade_that_fixes_it(api, workspace, wait):
    made, target = workspace(run(1, "errored"))
    running = wait(target).says("may be an earlier release's").keeps_running()
    api.patch(made, {"metadata": {"annotations": {RUN_NEW: "true"}}})
    running.says("asks for a run")
    api.patch(made, {"metadata": {"annotations": {RUN_NEW: "false"}}})
    running.keeps_running()
    api.set_status(made, run(2, "applied"))
    running.ends(0)


@pytest.mark.parametrize(("end", "code"), [("errored", 3), ("applied", 0)])
def test_a_run_that_was_seen_under_way_decides_an_upgrade(api, workspace, wait, end, code):
    made, target = workspace(run(1, "applied"))
    api.patch(made, {"spec": {"size": 2}})
    api.set_status(made, run(2, "applying", 2))
    running = wait(target).says("applying")
    api.set_status(made, run(2, end, 2))
    assert "warning" not in running.ends(code).err


def test_a_new_spec_that_started_no_run_passes_with_a_warning_in_the_events(api, namespace, workspace, wait):
    made, target = workspace(run(1, "applied"))
    api.patch(made, {"spec": {"size": 2}})
    api.set_status(made, run(1, "applied", 2))
    done = wait(target, "--settle=0", "--config=-", "-o", "json", stdin="report: {events: true, job: a}").ends(0)
    assert done.objects[0]["proven"] is False
    (event,) = api.list("v1", "Event", namespace, "fieldSelector=reason=WaiterReady")
    assert "nothing shows that a run has applied" in event["message"]

    api.patch(made, {"metadata": {"annotations": {RUN_NEW: "false", RUN_TYPE: "apply"}}}, "operator")
    api.set_status(made, run(2, "applied", 2))
    assert wait(target, "-o", "json").ends(0).objects[0]["proven"] is True


def test_a_plan_alone_passes_with_a_warning(workspace, wait):
    _, target = workspace(run(1, "applied") | {"plan": {"id": "run-2", "status": "planned_and_finished"}})
    wait(target).ends(0, "1 unproven", "only a plan")


def rolled_out(generation, updated=1):
    conditions = [condition(name, observedGeneration=generation) for name in ("Available", "Reconciled")]
    return {"conditions": conditions, "replicas": 1, "updatedReplicas": updated}


def test_good_news_that_comes_before_the_rollout_must_stand_unbroken(api, create, wait):
    made, target = create("Alertmanager", "monitoring.coreos.com/v1", rolled_out(1))
    api.patch(made, {"spec": {"image": "bad"}})
    running = wait(target, "--settle=4s").says("the status is stale")
    api.set_status(made, rolled_out(2))
    running.says("must stay so for 4s")
    api.set_status(made, rolled_out(2, updated=0))
    running.keeps_running(4.5)
    api.set_status(made, rolled_out(2))
    turned_good = time.monotonic()
    running.ends(0)
    assert time.monotonic() - turned_good >= 3.9


@pytest.mark.parametrize("timeout", ["0", "8s"])
def test_a_timeout_that_is_shorter_than_that_fails_nothing_healthy(create, wait, timeout):
    _, target = create("Alertmanager", "monitoring.coreos.com/v1", rolled_out(1))
    wait(target, f"--timeout={timeout}").ends(0, "1 unproven", "the timeout cut this short", "for 15s")


def test_a_canarys_old_phase_is_not_believed_before_its_next_interval(api, create, wait):
    hashes = {"lastAppliedSpec": "a", "lastPromotedSpec": "a"}
    made, target = create("Canary", "flagger.app/v1beta1", hashes | {"phase": "Succeeded"})
    running = wait(target, "--settle=3s").says("must stay so")
    api.set_status(made, {"phase": "Failed", "lastAppliedSpec": "b"})
    running.keeps_running(3.5)
    for tick in range(200):  # after a revert, it writes a new time at each interval
        api.set_status(made, hashes | {"lastTransitionTime": str(tick)})
        if running.popen.poll() is not None:
            break
        time.sleep(0.3)
    running.ends(0, "back at the promoted spec", within=0.1)


def test_a_refused_certificate_fails_at_once_with_the_cause(api, create, wait):
    unready = condition("Ready", "False", observedGeneration=1)
    made, target = create("Certificate", "cert-manager.io/v1", {"conditions": [unready, condition("Issuing")]})
    running = wait(target).says("Issuing is True")
    refusal = condition("Issuing", "False", "Vault refuses the name", reason="Failed", observedGeneration=1)
    api.set_status(made, {"conditions": [unready, refusal]})
    running.ends(3, "Vault refuses the name", "for an hour")


def test_a_pass_carries_the_warnings_that_came_after_the_spec(api, namespace, widgets, make, wait):
    made = make("a", ready())
    api.event(made, "outdated", age=60)
    api.event(made, "current")
    assert "outdated" not in wait(f"{widgets.name}/a").ends(0, "Warning Event", "current").err
    account, token = api.account(namespace)
    api.grant(namespace, account, [widgets.rule()])
    assert "Event" not in wait(f"{widgets.name}/a", token=token).ends(0).err


FLUX_RULE = """healthCheckExprs:
  - {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, current: "status.conditions.all(c, c.status == 'True')"}
"""


@pytest.mark.parametrize("rule", ["--for=condition=Available", "--config=-"])
def test_a_users_own_rule_keeps_the_kinds_hold(create, wait, rule):
    _, target = create("Alertmanager", "monitoring.coreos.com/v1", rolled_out(1))
    wait(target, rule, stdin=FLUX_RULE).says("must stay so for 15s").keeps_running()


PROMOTED = {"phase": "Succeeded", "lastAppliedSpec": "a", "lastPromotedSpec": "a"}


@pytest.mark.parametrize("others", [0, 34])
def test_a_flicker_restarts_a_hold_however_many_targets_there_are(api, namespace, create, wait, others):
    made, target = create("Canary", "flagger.app/v1beta1", PROMOTED)
    names = [f"{kind}/{kind}-{index}" for kind in ("configmap", "secret") for index in range(others // 2)]
    for kind, name in (each.split("/") for each in names):
        kind = {"configmap": "ConfigMap", "secret": "Secret"}[kind]
        api.create({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": namespace}})
    running = wait(target, *names, "--settle=5s").says("must stay so").keeps_running(2)
    api.set_status(made, {"phase": "Progressing"})
    flickered = time.monotonic()
    api.set_status(made, PROMOTED)
    running.ends(0, "Progressing")
    assert time.monotonic() - flickered >= 5


def test_a_canary_that_was_watched_through_its_analysis_is_not_held_again(api, create, wait):
    made, target = create("Canary", "flagger.app/v1beta1", PROMOTED)
    running = wait(target).says("must stay so for 1m5s")
    for status in ({"phase": "Progressing", "lastAppliedSpec": "b"}, {"phase": "Promoting"}):
        api.set_status(made, status)
        running.says(status["phase"])
    api.set_status(made, {"phase": "Succeeded", "lastPromotedSpec": "b"})
    assert running.ends(0, within=30).err.count("must stay so") == 1
