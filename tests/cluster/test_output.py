"""Exit codes, logs and the summary."""

import json
import os
import signal

import yaml

from tests.support.api import unique
from tests.support.kinds import ready, unready


def test_a_summary_explains_each_object(api, namespace, widgets, make, wait):
    made = make("a", unready(message="disk is\nfull \x1b[31m"))
    make("untouched")
    about = {"kind": "Widget", "name": "a", "namespace": namespace, "uid": made["metadata"]["uid"]}
    for kind, message in (("Warning", "no space left"), ("Normal", "hello")):
        event = {"involvedObject": about, "type": kind, "reason": "Disk", "message": message}
        api.create(
            {"apiVersion": "v1", "kind": "Event", "metadata": {"name": unique("e"), "namespace": namespace}, **event}
        )
    for _ in range(5):  # Events get only a moment, which a busy machine can miss
        summary = (
            wait(widgets.name, "a", "untouched", "--for=condition=Ready", "--timeout=0")
            .ends(1)
            .err.partition("waiter: ")[2]
        )
        if "event:" in summary:
            break
    for text in (
        "expected: condition=Ready",
        "Ready is False: disk is full \\x1b[31m",
        "event: Disk: no space left",
        "operator may not be running",
    ):
        assert text in summary
    assert "hello" not in summary


def test_json_output_and_json_logs(namespace, widgets, make, wait):
    make("a", ready())
    done = wait(widgets.name, "a", "absent", "-o", "json", "--log-format=json", "--timeout=0").ends(1)
    assert json.loads(done.out)["state"] == "pending"
    shared = {"apiVersion": f"{widgets.group}/v1", "kind": "Widget", "namespace": namespace, "proven": True}
    assert (
        done.objects[0].items()
        >= (shared | {"name": "a", "state": "ready", "reason": "Ready is True: all is well"}).items()
    )
    assert done.objects[1].items() >= (shared | {"name": "absent", "state": "pending"}).items()
    assert [json.loads(line) for line in done.err.splitlines()][-1]["event"] == "summary"


def test_progress_is_told_and_a_signal_ends_with_the_summary(widgets, make, wait):
    make("a", unready())
    running = wait(f"{widgets.name}/a", "--timeout=10m").says("still waiting, 9m4").says("left (1 pending)")
    running.popen.send_signal(signal.SIGTERM)
    running.ends(143, "ended by SIGTERM", "seen for 1", within=2)


def test_a_lasting_403_names_a_rule_that_cures_it(api, namespace, widgets, make, wait):
    make("a", ready())
    account, token = api.account(namespace)
    refused = (
        wait(f"{widgets.name}/a", token=token)
        .says("forbidden")
        .keeps_running(10)
        .ends(4, f"a Role in namespace {namespace}", within=15)
    )
    late = wait(f"{widgets.name}/a", token=token).says("forbidden")
    api.grant(namespace, account, [yaml.safe_load(refused.err.rpartition("account: ")[2].splitlines()[0])])
    late.ends(0)


def test_a_watch_that_is_forbidden_is_named_too(api, namespace, widgets, make, wait):
    make("a", unready())
    account, token = api.account(namespace)
    api.grant(namespace, account, [widgets.rule(verbs=["list"])])
    wait(f"{widgets.name}/a", "--timeout=6s", token=token).ends(4, "cannot watch", "last seen pending")


def test_a_timeout_shorter_than_start_up_still_names_the_target(wait):
    wait("ns/absent", "--timeout=1ms").ends(1, "pending: Namespace absent")


def test_a_pipe_that_stays_open_cannot_outlast_the_deadline(wait):
    reading, writing = os.pipe()
    wait("-f", "-", "--timeout=1s", stdin=reading).ends(1, "no answer yet", within=20)
    os.close(reading)
    os.close(writing)
