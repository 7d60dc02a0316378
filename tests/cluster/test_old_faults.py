"""`preexisting`: whether a fault is older than the release, by the server's own history."""

import base64
import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.kinds import condition, ready
from tests.support.proxy import Proxy

EXCUSED = "pending (preexisting)"


@pytest.fixture
def begin(api, namespace, widgets):
    """Store the records of a good revision and of an upgrade that leaves the Widget alone."""

    def store():
        time.sleep(1.1)  # the server's times have steps of one second
        for revision, status in ((1, "deployed"), (2, "pending-upgrade")):
            record = {"name": "app", "namespace": namespace, "version": revision, "info": {"status": status}}
            record["manifest"] = json.dumps(widgets.object("a"))
            labels = {"owner": "helm", "name": "app", "version": str(revision), "status": status}
            metadata = {"name": f"sh.helm.release.v1.app.v{revision}", "namespace": namespace, "labels": labels}
            data = {"release": base64.b64encode(json.dumps(record).encode()).decode()}
            api.create({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})

    return store


@pytest.fixture
def look(wait):
    return lambda **more: wait("--release=app", "--preexisting=warn", "--timeout=0", **more)


def broken(message, seconds_ago=0):
    since = (datetime.now(UTC) - timedelta(seconds=seconds_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"conditions": [condition(status="False", message=message, lastTransitionTime=since)]}


def test_an_old_fault_that_its_operator_keeps_rewriting_is_excused(api, make, begin, look):
    made = make("a", broken("attempt 0"))
    begin()
    for attempt in range(1, 30):
        api.set_status(made, broken(f"attempt {attempt}"))
    look().ends(0, EXCUSED)


def test_a_slow_clock_excuses_nothing(api, make, begin, look):
    made = make("a", ready())
    time.sleep(2)
    begin()
    api.set_status(made, broken("broke now", seconds_ago=2))
    assert EXCUSED not in look().ends(1).err


@pytest.mark.parametrize("is_old", [False, True])
def test_a_write_that_only_omits_a_field_is_dated_by_those_after_it(api, make, begin, look, is_old):
    made = make("a", {"replicas": 3, "readyReplicas": 3})
    if not is_old:
        begin()
    api.set_status(made, {"readyReplicas": None})
    if is_old:
        api.set_status(made, {"attempt": 2})
        begin()
    assert (EXCUSED in look().ends(0 if is_old else 1).err) == is_old


def test_what_the_server_has_forgotten_is_old(api, make, begin, look):
    make("a", {"replicas": 3})
    begin()
    with Proxy(api) as proxy:
        proxy.forget_history()
        look(cluster={"server": proxy.url}).ends(0, EXCUSED)


def test_what_this_wait_has_seen_ready_is_never_excused(api, make, begin, wait):
    made = make("a", broken("old"))
    begin()
    running = wait("--release=app", "--preexisting=warn", "--stable-for=20s", "--timeout=1m").says("old")
    api.set_status(made, ready())
    running.says("ready: Widget")
    api.set_status(made, {"conditions": [condition("Stalled", message="broke again")]})
    running.ends(3, "broke again")
