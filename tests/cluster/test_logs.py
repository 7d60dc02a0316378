"""`--logs`: a failed container's own words."""

import json
import time

import pytest

from tests.support.kinds import unready
from tests.support.node import NAME
from tests.support.proxy import Exchange, Proxy
from tests.support.workloads import pod, pod_status

LAST = "panic: \x1b[31mno database at postgres://app:hunter2@db ##[error]"


@pytest.fixture
def crashing(api, node, widgets, make):
    made = api.set_status(api.create(pod(make("a", unready()), "db", nodeName=NAME)), pod_status("crashing"))
    node.write_log(made, "".join(f"line {index}\n" for index in range(100)) + "x" * 5000 + f"\n{LAST}\n")
    return f"{widgets.name}/a"


def test_the_last_lines_are_quoted_as_text_and_only_on_request(wait, crashing):
    assert "panic" not in wait(crashing, "--timeout=0").ends(1, "keeps crashing").err
    ended = wait(crashing, "--timeout=0", "--logs", "-o", "json").ends(1, "  log: line 99", "no database")
    assert [each for each in ("line 80", "x" * 400, "hunter2", "\x1b", "##[") if each in ended.out + ended.err] == []
    assert len(ended.objects[0]["causes"][0]["log"]) == 20


def test_a_log_that_never_comes_does_not_move_the_deadline(api, wait, crashing):
    with Proxy(api) as proxy:
        proxy.fail(100, Exchange.hang, lambda each: "/log?" in each.path)
        began = time.monotonic()
        wait(crashing, "--timeout=8s", "--logs", cluster={"server": proxy.url}).ends(1, "did not come in time")
        assert time.monotonic() - began < 12


def test_a_refusal_names_the_grant(api, namespace, widgets, wait, crashing):
    account, token = api.account(namespace)
    api.grant(
        namespace, account, [widgets.rule(), {"apiGroups": [""], "resources": ["pods"], "verbs": ["list", "watch"]}]
    )
    document = json.dumps({"logs": True})
    wait(crashing, "--timeout=0", "--config=-", stdin=document, token=token).ends(1, "keeps crashing", "rbac.logs")
