"""Exit codes, logs and the summary."""

import json
import os
import pty
import re
import signal
import subprocess
import termios
from contextlib import suppress

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.kinds import ready, unready
from tests.support.process import WAITER


def test_a_summary_explains_each_object(api, namespace, widgets, make, wait):
    made = make("a", unready(message="disk is\nfull \x1b[31m"))
    make("untouched")
    api.event(made, "no space left", reason="Disk", lastTimestamp=None)
    api.event(made, "hello", reason="Disk", lastTimestamp=None, type="Normal")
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


def test_report_only_excuses_a_wait_and_not_roles_that_could_not_be_printed(api, namespace, waiter):
    arguments = "--configmap=absent", "--report-only", "--timeout=0"
    waiter("wait", *arguments, kubeconfig=api.kubeconfig(namespace)).ends(0, "reportOnly is set")
    assert waiter("rbac", *arguments, kubeconfig=api.kubeconfig(namespace)).ends(1, "does not exist yet").out == ""


def test_hints_come_when_they_are_known_and_only_once(api, namespace, widgets, make, wait):
    make("frontend", ready())
    targets = [
        {"resource": widgets.name, "name": "frontnd"},
        {"resource": widgets.name, "name": "a", "namespace": "nowhere"},
        {"resource": f"widgts.{widgets.group}", "name": "a"},
    ]
    running = wait("--config=-", stdin=json.dumps({"targets": targets}))
    for hint in ("did you mean frontend?", "the namespace nowhere does not exist", f"did you mean {widgets.name}?"):
        running.says(hint)
    assert running.keeps_running(2).err.count("hint: ") == 3


def test_a_long_message_is_not_repeated_before_the_summary(api, widgets, make, wait):
    paragraph = "the disk is full, " * 30
    made = make("a", unready(message=paragraph))
    running = wait(f"{widgets.name}/a").says(paragraph.strip())
    api.set_status(made, unready(message="trying again"))
    api.set_status(made, unready(message=paragraph))
    api.set_status(made, ready())
    assert running.ends(0).err.count(paragraph.strip()) == 1


@pytest.mark.parametrize("flags", [[], ["--log-format=json", "-o", "json"]])
def test_a_controllers_text_cannot_command_a_ci_system(widgets, make, wait, flags):
    message = "##[error]a ###vso[task.complete]b ##teamcity[buildProblem]\n::error::c"
    make("a", unready(message=message))
    done = wait(f"{widgets.name}/a", "--timeout=0", *flags).ends(1, "teamcity[")
    assert not re.search(r"(?m)##\w*\[|^\s*::", done.out + done.err)
    assert not flags or message in done.objects[0]["reason"]


@pytest.mark.parametrize(("columns", "environment"), [(100, {}), (40, {"NO_COLOR": "1"})])
def test_a_terminal_gets_a_live_table(api, namespace, widgets, make, columns, environment):
    made = make("a", unready(message="[bold]still provisioning"))
    near, far = pty.openpty()
    termios.tcsetwinsize(far, (24, columns))
    given = (
        os.environ
        | {"KUBECONFIG": api.kubeconfig(namespace), "TERM": "xterm", "NO_COLOR": "", "COLUMNS": ""}
        | environment
    )
    running = subprocess.Popen([*WAITER, "wait", f"{widgets.name}/a"], stdin=far, stdout=far, stderr=far, env=given)
    os.close(far)
    shown = b""
    with suppress(OSError):
        while b"[bold]still" not in shown or b"left" not in shown:
            shown += os.read(near, 4096)
        api.set_status(made, ready())
        while True:
            shown += os.read(near, 4096)
    os.close(near)
    assert running.wait() == 0
    assert b"waiter: ready after" in shown
    assert b" pending: Widget" not in shown
    assert (b"\x1b[33m" in shown, b"REASON" in shown) == (not environment, columns == 100)


def test_at_80_columns_the_room_goes_to_what_is_pending_and_a_resize_clears_the_screen(api, namespace, widgets, make):
    make("slow", unready(message="word " * 40 + "the-very-end"))
    make("fine", ready(message="word " * 40 + "not-shown"))
    near, far = pty.openpty()
    termios.tcsetwinsize(far, (24, 80))
    given = os.environ | {"KUBECONFIG": api.kubeconfig(namespace), "TERM": "xterm", "COLUMNS": "", "LINES": ""}
    running = subprocess.Popen(
        [*WAITER, "wait", widgets.name, "--all", "--timeout=30s"], stdin=far, stdout=far, stderr=far, env=given
    )
    os.close(far)
    shown = b""
    while b"the-very-end" not in shown:
        shown += os.read(near, 4096)
    assert [each in shown for each in (b"REASON", b"not-shown", b"\x1b[2J")] == [True, False, False]
    termios.tcsetwinsize(near, (24, 50))
    while b"\x1b[2J" not in shown:
        shown += os.read(near, 4096)
    running.kill()
    os.close(near)


def test_markdown_keeps_a_controllers_text_as_text(widgets, make, wait, waiter):
    said = "a | b \\| `c` ``` <img src=x> [d](e) @all\n# **f**"
    made = make("a", unready(message=said))
    waited = wait(f"{widgets.name}/a", "--timeout=0", "-o", "markdown")
    for done in (waited, waiter("check", "-f", "-", "-o", "markdown", stdin=json.dumps(made))):
        tokens = MarkdownIt("commonmark").enable("table").parse(done.ends(1).out)
        state, _, reason = [each.children for each in tokens if each.type == "inline" and each.level == 4][-3:]
        assert [each.content for each in state] == ["pending"]
        assert [(each.type, each.content) for each in reason] == [
            ("code_inline", "Ready is False: " + said.replace("\n", " "))
        ]
