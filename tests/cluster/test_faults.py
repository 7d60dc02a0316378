"""Faults end in the right verdict, and never after the deadline plus one second."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import eventually
from tests.support.control_plane import ControlPlane, free_ports
from tests.support.kinds import OPEN, Kind, ready, unready
from tests.support.proxy import Exchange, Proxy

FAULTS = {
    "reset": Exchange.reset,
    "cut": lambda exchange: exchange.forward(cut=True),
    "silence": Exchange.hang,
    "500": lambda exchange: exchange.refuse(500, "InternalError"),
    "429": lambda exchange: exchange.refuse(429, "TooManyRequests", Retry_After=1),
    "html 502": lambda exchange: exchange.answer(502, "<html>Bad Gateway</html>", "text/html"),
    "html 200": lambda exchange: exchange.answer(200, "<html>Welcome</html>", "text/html"),
    "html 404": lambda exchange: exchange.answer(404, "<html>Not Found</html>", "text/html"),
    "empty 200": lambda exchange: exchange.answer(200, {}),
}


@pytest.fixture
def proxy(api):
    with Proxy(api) as running:
        yield running


@pytest.fixture
def through(wait, proxy):
    return lambda *arguments: wait(*arguments, cluster={"server": proxy.url})


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_survived_in_discovery_list_and_watch(api, widgets, make, proxy, through, fault):
    made, struck = make("a", unready()), set()

    def once_each(exchange):
        step = "watch" if exchange.is_watch else "list" if exchange.is_list else "discovery"
        return step not in struck and (struck.add(step) or FAULTS[fault](exchange))

    proxy.fault = once_each
    running = through(f"{widgets.name}/a")
    eventually(lambda: len(struck) == 3)
    api.set_status(made, ready())
    running.ends(0, within=30)


@pytest.mark.parametrize("fault", [*FAULTS, "dribble"])
def test_a_lasting_fault_ends_at_the_deadline_and_proves_no_deletion(widgets, make, proxy, through, fault):
    def dribble(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n")
        while not proxy.closed.wait(0.2):
            exchange.wfile.write(b" ")

    make("a", ready())
    proxy.fail(10_000, FAULTS.get(fault, dribble), lambda exchange: exchange.is_list)
    running = through(f"{widgets.name}/a", "--for=delete", "--timeout=4s").says("waiting up to")
    assert "<html>" not in running.ends(1, "pending: ", within=4 + 1).err
    assert len(proxy.requests) < 40


def test_a_burst_of_errors_has_no_cap_on_retries(widgets, make, proxy, through):
    make("a", ready())
    struck = proxy.fail(9, FAULTS["500"])
    through(f"{widgets.name}/a").ends(0, "InternalError")
    assert len(struck) == 9


def test_retry_after_is_honoured(widgets, make, proxy, through):
    make("a", ready())
    times = []
    proxy.fail(
        2, lambda exchange: times.append(time.monotonic()) or exchange.refuse(429, "TooManyRequests", Retry_After=2)
    )
    through(f"{widgets.name}/a").ends(0)
    assert times[1] - times[0] >= 2


@pytest.mark.parametrize("inside", [False, True], ids=["as the status", "as an event"])
def test_a_watch_that_has_expired_is_listed_again(api, widgets, make, proxy, through, inside):
    made = make("a", unready())

    def gone(exchange):
        api.set_status(made, ready())
        event = {"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}
        return exchange.answer(200, json.dumps(event) + "\n") if inside else exchange.refuse(410, "Expired")

    proxy.fail(100, gone, lambda exchange: exchange.is_watch)
    through(f"{widgets.name}/a").ends(0, within=30)


def test_a_list_that_expires_between_pages_counts_for_nothing(widgets, make, proxy, through):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(make, [f"a{index}" for index in range(500)]))
    make("z", {"phase": "last"})
    struck = proxy.fail(
        2, lambda exchange: exchange.refuse(410, "Expired"), lambda exchange: "continue=" in exchange.path
    )
    done = through(widgets.name, "--all", "--for=cel=metadata.name != 'z'", "--fail-on=jsonpath={.status.phase}=last")
    done.ends(3, "1 failed, 500 ready")
    assert len(struck) == 2
    assert len(done.err.splitlines()) < 20


def test_what_a_dead_watch_last_saw_does_not_count(api, widgets, make, proxy, through):
    first, second = make("a", ready()), make("b")
    proxy.fail(10_000, Exchange.reset, lambda exchange: exchange.is_watch and "%3Db" in exchange.path)  # b is polled
    running = through(widgets.name, "a", "b").says("/a: Ready is True")
    eventually(lambda: proxy.watches)
    proxy.kill_watches_silently()
    api.set_status(first, unready(message="broke unseen"))
    api.set_status(second, ready())
    running.says("broke unseen").keeps_running()
    api.set_status(first, ready())
    running.ends(0)


def test_a_flap_under_a_dead_watch_restarts_stable_for(api, widgets, make, proxy, through):
    made = make("a", ready())
    running = through(f"{widgets.name}/a", "--stable-for=4s")
    eventually(lambda: proxy.watches)
    proxy.kill_watches_silently()
    running.keeps_running(1.5)
    api.set_status(made, unready())
    flapped = time.monotonic()
    api.set_status(made, ready())
    running.ends(0)
    assert time.monotonic() - flapped >= 4


@pytest.mark.parametrize("timeout", ["12s", "10m"], ids=["by the last look", "by its silence"])
def test_a_dead_watch_is_noticed(api, widgets, make, proxy, through, timeout):
    made = make("a", unready())
    running = through(f"{widgets.name}/a", f"--timeout={timeout}")
    eventually(lambda: proxy.watches)
    proxy.kill_watches_silently()
    api.set_status(made, ready())
    running.ends(0, within=40)


@pytest.mark.parametrize(("flags", "seconds"), [((), 600), (("--owned",), 20), (("--give-up-after=1m",), 20)])
def test_only_a_watch_that_a_verdict_may_rest_on_is_renewed_often(widgets, make, proxy, through, flags, seconds):
    make("a", unready())
    through(f"{widgets.name}/a", "--for=condition=Ready", *flags)
    watch = eventually(lambda: next((path for path in proxy.requests if "/pods?" in path and "watch=" in path), None))
    assert f"timeoutSeconds={seconds}&" in watch


def test_the_exit_does_not_wait_for_discovery_again(api, widgets, make, proxy, through):
    made = make("a", unready())
    running = through(f"{widgets.name}/a")
    eventually(lambda: proxy.watches)
    struck = proxy.fail(100, Exchange.hang, lambda exchange: exchange.path == f"/apis/{widgets.group}")
    api.set_status(made, ready())
    running.ends(0)
    assert not struck


@pytest.mark.parametrize("is_slow", [False, True])
def test_warnings_are_listed_beside_the_confirmation_and_again_after_a_slow_one(
    api, widgets, make, proxy, through, is_slow
):
    made, may_confirm = make("a", unready()), threading.Event()
    running = through(f"{widgets.name}/a")
    eventually(lambda: proxy.watches)
    proxy.fault = lambda exchange: exchange.is_list and widgets.group in exchange.path and not may_confirm.wait(60)
    api.event(made, "before-it")
    api.set_status(made, ready())
    eventually(lambda: any("/events?" in path for path in proxy.requests))
    if is_slow:
        running.keeps_running(3.1)
        api.event(made, "during-it")
    may_confirm.set()
    running.ends(0, "during-it" if is_slow else "before-it")


def test_a_watch_leaves_the_connections_of_reads_open_for_the_confirmation(api, widgets, make, proxy, through):
    made, reads, watches = make("a", unready()), [], []
    proxy.fault = lambda exchange: (watches if exchange.is_watch else reads).append(exchange.client_address)
    running = through(f"{widgets.name}/a").says("pending").keeps_running(3)
    before = len(reads)
    api.set_status(made, ready())
    running.ends(0)
    assert watches
    assert not set(watches) & set(reads)
    assert set(reads[before:]) & set(reads[:before])


def test_idle_connections_that_have_died_silently_do_not_stop_the_confirmation(api, widgets, make, proxy, through):
    made, opened = make("a", unready()), set()
    proxy.fault = lambda exchange: opened.add(exchange.client_address)
    running = through(f"{widgets.name}/a", "--no-owned").says("pending").keeps_running(3)
    struck = proxy.fail(100, Exchange.hang, lambda exchange: exchange.client_address in opened)
    api.set_status(made, ready())
    running.ends(0, within=30)
    assert any(widgets.group in path for path in struck)


def test_a_version_that_is_retired_under_a_dead_watch_is_confirmed_in_the_next(api, namespace, proxy, through):
    kind = Kind().install(api)
    api.create(kind.object("a", namespace, ready()))
    running = through(f"{kind.name}/a", "--stable-for=6s", "-o", "json")
    eventually(lambda: proxy.watches)
    proxy.kill_watches_silently()
    (old,) = kind.crd()["spec"]["versions"]
    api.patch(kind.crd(), {"spec": {"versions": [old | {"served": False}, old | {"name": "v2", "storage": False}]}})
    running.ends(0)
    assert any(path.startswith(f"/apis/{kind.group}/v2/namespaces/") for path in proxy.requests)


def test_a_kind_that_gains_a_status_under_a_dead_watch_is_not_confirmed(api, namespace, proxy, through):
    kind = Kind(subresource=False, schema={"type": "object", "properties": {"spec": OPEN}}).install(api)
    api.create(kind.object("a", namespace))
    running = through(f"{kind.name}/a", "--stable-for=6s").says("ready: ")
    eventually(lambda: proxy.watches)
    proxy.kill_watches_silently()
    api.patch(kind.crd(), {"spec": Kind(group=kind.group).crd()["spec"]})
    running.says("pending: ").keeps_running(1)


def test_an_object_that_never_stops_changing_can_still_be_confirmed(api, widgets, make, wait):
    busy = make("a", ready())
    make("b", ready())
    running, beat = wait(widgets.name, "a", "b", "--timeout=30s"), 0
    while running.popen.poll() is None:
        api.set_status(busy, {"beat": (beat := beat + 1)})
    running.ends(0)


def test_an_unreachable_server_is_exit_1(wait):
    wait("crd/a.example.com", "--timeout=0", cluster={"server": f"https://127.0.0.1:{free_ports(1)[0]}"}).ends(
        1, "Connection refused"
    )


def test_the_server_is_killed_and_restarted(waiter):
    with ControlPlane(controllers=False) as plane:
        api, kind = plane.api, Kind().install(plane.api)
        made = api.create(kind.object("a", "default", unready()))
        running = waiter("wait", f"{kind.name}/a", kubeconfig=api.kubeconfig()).says("still provisioning")
        deleting = waiter("wait", f"{kind.name}/a", "--for=delete", kubeconfig=api.kubeconfig()).says("still exists")
        plane.kill("apiserver")
        running.says("cannot reach the API server")
        plane.start_apiserver()
        eventually(lambda: api.get(made))
        api.set_status(made, ready())
        running.ends(0)
        deleting.keeps_running(2)


def test_an_object_or_its_crd_is_made_again_or_changes_version(api, namespace, widgets, make, wait):
    kind, blocker = Kind().install(api), make("blocker")
    made = api.create(kind.object("a", namespace, ready()))
    running = wait(f"{kind.name}/a", f"{widgets.name}/blocker").says("/a: Ready is True")
    api.delete(made)
    api.create(kind.object("a", namespace))
    api.set_status(blocker, ready())
    running.says("/a: it has no status yet").keeps_running(0.5)

    api.delete(kind.crd())
    running.says("is not served yet")
    eventually(lambda: not api.get(kind.crd()))
    api.create(kind.install(api).object("a", namespace, unready(message="second life")))
    running.says("second life")

    (old,) = kind.crd()["spec"]["versions"]
    api.patch(kind.crd(), {"spec": {"versions": [old | {"served": False}, old | {"name": "v2", "storage": False}]}})
    renamed = Kind(group=kind.group, version="v2").object("a", namespace)
    api.set_status(eventually(lambda: api.get(renamed)), ready())
    running.ends(0)
