"""A status counts only for the spec that it describes."""

import time

import pytest

from tests.support.kinds import Kind, condition, ready, stalled, unready
from tests.support.proxy import Proxy

UNSTAMPED = {"conditions": [condition()]}


def resize(api, obj):
    return api.patch(obj, {"spec": {"size": 2}})


def test_a_stale_status_is_neither_ready_nor_failed(api, widgets, make, wait):
    statuses = {"status": ready(), "failure": stalled(), "condition": {"conditions": [condition(observedGeneration=1)]}}
    made = [resize(api, make(name, status)) for name, status in statuses.items()]
    running = wait(widgets.name, *statuses).says("the status is stale", 3).keeps_running()
    wait(widgets.name, "status", "condition", "--ignore-generation", "--timeout=0").ends(0)
    for obj in made:
        api.set_status(obj, ready(2, "resized"))
    running.ends(0)


def test_an_unproven_status_is_believed_only_after_settling(api, widgets, make, wait):
    made = make("a", UNSTAMPED)
    changed = time.monotonic()
    resize(api, made)
    settling = wait(f"{widgets.name}/a", "--settle=10s", "-o", "json")
    never = wait(f"{widgets.name}/a", "--settle=never").says("nothing shows")
    assert settling.ends(0, "must settle for 10s", "1 unproven").objects[0]["proven"] is False
    assert time.monotonic() - changed >= 10
    never.keeps_running(0)
    wait(f"{widgets.name}/a", "--timeout=0", "--settle=1s").ends(1)  # the time before the first look does not count
    wait(f"{widgets.name}/a", "--timeout=0", "--settle=0").ends(0)


def test_a_change_under_watch_or_a_later_write_proves_a_status(api, widgets, make, wait):
    made = resize(api, make("a", UNSTAMPED))
    running = wait(f"{widgets.name}/a", "--settle=never", "-o", "json").says("nothing shows")
    time.sleep(1.1)  # managedFields counts in seconds
    api.set_status(made, {"endpoint": "new"})
    assert running.ends(0).objects[0]["proven"] is True
    wait(f"{widgets.name}/a", "--settle=never", "--timeout=0").ends(0)


def test_an_unproven_failure_never_aborts_the_upgrade_that_fixes_it(api, widgets, make, wait):
    made = resize(api, make("a", {"conditions": [condition("Stalled")]}))
    running = wait(f"{widgets.name}/a", "--settle=0.1s").says("nothing shows").keeps_running(1)
    api.set_status(made, UNSTAMPED)
    running.ends(0)


def test_a_removed_field_seen_under_watch_outweighs_managed_fields(api, widgets, make, wait):
    made, blocker = make("a", spec={"size": 1, "extra": 1}), make("blocker")
    time.sleep(1.1)
    api.set_status(made, UNSTAMPED)
    running = wait(widgets.name, "a", "blocker", "--settle=never").says("/a: Ready is True")
    api.patch(made, {"spec": {"extra": None}})
    api.set_status(blocker, ready())
    running.says("nothing shows").keeps_running()


def test_without_a_status_subresource_a_lag_of_one_is_fresh_only_if_the_status_came_last(api, namespace, wait):
    kind = Kind(subresource=False).install(api)
    made = api.set_status(api.create(kind.object("a", namespace)), ready(1))
    assert made["metadata"]["generation"] == 2
    assert wait(f"{kind.name}/a", "--settle=never", "-o", "json").ends(0).objects[0]["proven"] is True
    api.patch(made, {"spec": {"size": 5}, "status": ready(2)})
    wait(f"{kind.name}/a", "--settle=never", "--timeout=0").ends(1, "nothing shows")
    resize(api, made)
    wait(f"{kind.name}/a", "--settle=0", "--timeout=0").ends(1, "stale")


def test_targets_must_be_ready_together(api, widgets, make, wait):
    first, second = make("a", ready()), make("b", unready())
    running = wait(widgets.name, "a", "b").says("/a: Ready is True").says("/b: Ready is False")
    api.set_status(first, unready(message="broke again"))
    api.set_status(second, ready())
    running.says("broke again").keeps_running()
    api.set_status(first, ready())
    running.ends(0)


def test_stable_for_starts_again_after_a_flap(api, widgets, make, wait):
    made = make("a", ready())
    running = wait(f"{widgets.name}/a", "--stable-for=4s").says("Ready is True").keeps_running(1)
    api.set_status(made, unready())
    flapped = time.monotonic()
    api.set_status(made, ready())
    running.ends(0)
    assert time.monotonic() - flapped >= 4
    wait(f"{widgets.name}/a", "--stable-for=1h", "--timeout=0").ends(1, "that it must be stable for")


def test_without_a_status_subresource_an_annotation_is_not_a_fresh_status(api, namespace, wait):
    kind = Kind(subresource=False).install(api)
    made = resize(api, api.set_status(api.create(kind.object("a", namespace)), UNSTAMPED))
    time.sleep(1.1)
    api.patch(made, {"metadata": {"annotations": {"seen": "yes"}}}, "operator")
    wait(f"{kind.name}/a", "--settle=never", "--timeout=0").ends(1, "nothing shows")


def test_settling_goes_by_the_servers_clock(api, widgets, make, waiter, namespace, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import time\nreal = time.time\ntime.time = lambda: real() + 20\n")
    resize(api, make("a", UNSTAMPED))
    ahead = {"PYTHONPATH": str(tmp_path)}
    waiter("wait", f"{widgets.name}/a", "--timeout=3s", kubeconfig=api.kubeconfig(namespace), environment=ahead).ends(1)


def test_a_spec_that_was_written_long_ago_has_settled_whatever_its_labels_have_done(api, widgets, make, wait):
    made = make("a", UNSTAMPED)
    time.sleep(1.1)
    resize(api, made)
    time.sleep(5)
    api.patch(made, {"metadata": {"labels": {"chart": "2"}}})
    with Proxy(api) as proxy:
        proxy.ahead = 597  # the spec is then ten minutes old, and the label is not
        later = {"cluster": {"server": proxy.url}}
        assert "must settle" not in wait(f"{widgets.name}/a", **later).ends(0, "1 unproven").err
        wait(f"{widgets.name}/a", "--settle=never", "--timeout=0", **later).ends(1)


def test_a_status_that_counts_the_new_size_proves_itself_after_a_scale(api, namespace, wait):
    kind = Kind(scales=True).install(api)
    made = api.create(kind.object("a", namespace, spec={"replicas": 1, "size": 1}))
    time.sleep(1.1)
    api.set_status(made, UNSTAMPED | {"replicas": 1})
    api.call("PATCH", f"{api.path(made)}/scale?fieldManager=kubectl", {"spec": {"replicas": 3}})
    wait(f"{kind.name}/a", "--settle=never", "--timeout=0").ends(1, "nothing shows")
    api.set_status(made, {"replicas": 3})
    wait(f"{kind.name}/a", "--settle=never", "--timeout=0").ends(0)


def test_a_status_that_came_within_the_second_passes_at_once_also_after_a_new_label(api, widgets, make, wait):
    made = api.set_status(resize(api, make("a", UNSTAMPED)), {"size": 2})
    time.sleep(1.1)
    api.patch(made, {"metadata": {"labels": {"chart": "2"}}})
    account, token = api.account(namespace := made["metadata"]["namespace"])
    api.grant(namespace, account, [widgets.rule("a")])
    assert (
        wait(f"{widgets.name}/a", "--settle=never", "--timeout=0", "-o", "json", token=token)
        .ends(0)
        .objects[0]["proven"]
    )


@pytest.fixture
def pruned(api, make):
    """An object whose last change only removed a field, so that managedFields still shows the status as the later."""
    made = make("a", spec={"size": 1, "extra": 1})
    time.sleep(1.1)
    api.set_status(made, UNSTAMPED)
    return api.patch(made, {"spec": {"extra": None}})


def test_a_change_that_only_removes_a_field_is_not_answered_by_the_old_status(api, widgets, pruned, wait):
    with Proxy(api) as proxy:
        proxy.ahead = 3600  # nor is it as old as its times say
        running = wait(f"{widgets.name}/a", cluster={"server": proxy.url}).says("must settle for 30s").keeps_running()
        api.set_status(pruned, {"extra": "gone"})
        running.ends(0, within=10)


def test_only_history_that_is_gone_leaves_the_order_to_the_times(api, widgets, pruned, wait):
    with Proxy(api) as proxy:
        arguments, through = (f"{widgets.name}/a", "--timeout=0"), {"cluster": {"server": proxy.url}}
        proxy.fail(9, lambda each: each.refuse(500, "Broken"), lambda each: each.is_history)
        wait(*arguments, **through).ends(1, "nothing shows")
        asked = proxy.forget_history()
        wait(*arguments, **through).ends(0)
        assert len(asked) == 1


def test_a_generation_that_arrives_alone_shows_only_that_the_operator_has_looked(api, widgets, make, wait):
    made = resize(api, make("a", ready()))
    running = wait(f"{widgets.name}/a").says("stale")
    api.set_status(made, ready(2))
    late = wait(f"{widgets.name}/a", "--for=condition=Ready").says("only stamped")
    running.says("only stamped the new generation")
    api.set_status(made, unready(2))
    running.keeps_running(5.5)
    late.keeps_running(0)
    api.set_status(made, ready(2))
    assert running.ends(0).err.count("only stamped") == 1
    assert "only stamped" not in wait(f"{widgets.name}/a").ends(0).err


def test_an_operator_that_refuses_a_spec_is_quoted_and_not_said_to_be_down(api, widgets, make, wait):
    made = resize(api, make("a", unready(message="an old error")))
    wait(f"{widgets.name}/a", "--timeout=0").ends(1, "check that it is running")
    api.set_status(made, unready(message="the storage type cannot change"))
    (found,) = wait(f"{widgets.name}/a", "--timeout=0", "-o", "json").ends(1).objects
    assert ("the storage type cannot change" in found["hint"], "running" in found["hint"]) == (True, False)


def test_a_request_to_flux_is_open_until_the_status_names_it(api, namespace, wait):
    kind = Kind("OCIRepository", "source.toolkit.fluxcd.io").install(api)
    made = api.create(kind.object("a", namespace, ready(), annotations={"reconcile.fluxcd.io/requestedAt": "one"}))
    running = wait(f"{kind.name}/a", "--settle=0").says("has not handled that request").keeps_running()
    api.set_status(made, {"lastHandledReconcileAt": "one"})
    running.ends(0)


def test_an_annotation_that_asks_for_work_needs_a_status_that_came_after_it(api, widgets, make, wait):
    made = make("a", ready(), annotations={"force-sync": "1"})
    api.patch(made, {"metadata": {"annotations": {"note": "no request"}}})
    wait(f"{widgets.name}/a", "--timeout=0").ends(0)
    api.patch(made, {"metadata": {"annotations": {"force-sync": "2"}}})
    running = wait(f"{widgets.name}/a").says("is for the annotation force-sync").keeps_running()
    api.set_status(made, {"refreshTime": "2026-01-01T00:00:00Z"})
    running.ends(0, within=10)
