"""`giveUpAfter`. The real controllers make the pods, whose statuses are what a real kubelet wrote."""

import time

import pytest

from tests.support.kinds import ready, unready
from tests.support.proxy import Proxy
from tests.support.workloads import crash_again, pod, pod_status, set_pods, workload

RUNNING = {"name": "app", "image": "none", "imageID": "", "ready": False, "restartCount": 5, "state": {"running": {}}}


@pytest.fixture
def owner(make):
    return make("a", unready())


@pytest.fixture
def impatient(widgets, wait):
    return lambda limit, target=f"{widgets.name}/a", **more: wait(target, f"--give-up-after={limit}s", **more)


@pytest.mark.parametrize(
    ("kind", "status", "said"),
    [
        ("Deployment", "crashing", "keeps crashing"),
        ("StatefulSet", "no-image", "cannot pull"),
        ("Deployment", "no-secret", "absent"),
    ],
)
def test_a_hopeless_cause_ends_the_wait(api, namespace, owner, impatient, kind, status, said):
    api.create(workload(owner, kind=kind))
    (made,) = set_pods(api, namespace, status)
    began = time.monotonic()
    waits = [each.says(said) for each in (impatient(3), impatient(3, f"{kind}/db"))]
    if status == "crashing":
        crash_again(api, made)
    for running in waits:
        running.ends(3, "gave up after 3s", said)
    assert time.monotonic() - began >= 3


def test_what_may_pass_by_itself_is_not_hopeless(api, namespace, owner, impatient):
    api.create(workload(owner))
    set_pods(api, namespace, "no-node")
    api.create(workload(owner, "backup", "Job"))
    set_pods(api, namespace, "no-secret", "backup")
    impatient(1).says("no node fits").says("cannot start").keeps_running(2)


def test_a_cause_that_clears_starts_the_clock_again(api, namespace, owner, impatient):
    api.create(workload(owner))
    (made,) = set_pods(api, namespace, "crashing")
    running = impatient(6).says("keeps crashing").keeps_running(2)
    api.set_status(made, pod_status("ready"))
    time.sleep(1)
    again = time.monotonic()
    api.set_status(made, pod_status("crashing"))
    running.ends(3)
    assert time.monotonic() - again >= 6


@pytest.mark.parametrize("between", ["a new pod", "a short run"])
def test_the_same_fault_again_does_not_start_the_clock_again(api, namespace, owner, impatient, between):
    api.create(workload(owner, replicas=2))
    made, healthy = set_pods(api, namespace, "crashing", count=2)
    api.set_status(healthy, pod_status("ready"))
    running = impatient(8).says("keeps crashing").keeps_running(4)
    if between == "a new pod":
        api.delete(made, gracePeriodSeconds=0)
    else:
        api.set_status(made, {"containerStatuses": [RUNNING]})
    running.keeps_running(5)  # the limit passes, but no pod shows the fault
    set_pods(api, namespace, "crashing") if between == "a new pod" else api.set_status(made, pod_status("crashing"))
    running.ends(3, within=6)


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_the_old_revisions_pods_do_not_count(api, namespace, owner, impatient, kind):
    made = api.create(workload(owner, kind=kind))
    (old,) = set_pods(api, namespace, "crashing")
    api.patch(made, {"spec": {"template": {"metadata": {"annotations": {"fixed": "yes"}}}}})
    for running in (impatient(1), impatient(1, f"{kind}/db")):
        running.says("keeps crashing")
        crash_again(api, old)
        running.keeps_running(2)


def test_a_pod_from_before_the_owners_new_spec_does_not_count(api, owner, impatient):
    old = api.set_status(api.create(pod(owner, "old")), pod_status("crashing"))
    time.sleep(1.1)
    api.patch(owner, {"spec": {"size": 2}})
    api.set_status(owner, unready(2))
    running = impatient(1).says("keeps crashing")
    crash_again(api, old)
    running.keeps_running(2)
    api.set_status(api.create(pod(owner, "new")), pod_status("crashing"))
    running.ends(3, "of this: Pod new")


def test_a_ready_object_passes_whatever_is_beneath_it_only_where_workloads_are_not_asked(
    api, namespace, widgets, make, wait
):
    api.create(workload(make("a", ready())))
    set_pods(api, namespace, "no-secret")
    wait(f"{widgets.name}/a", "--give-up-after=0", "--stable-for=2s", "--no-owned").ends(0)
    wait(f"{widgets.name}/a", "--give-up-after=1s").ends(3, "gave up")


def test_without_the_permissions_it_says_so_at_once(api, namespace, widgets, owner, impatient):
    account, token = api.account(namespace)
    api.grant(namespace, account, [widgets.rule()])
    running = impatient(1, token=token).says("giveUpAfter cannot work")
    api.set_status(owner, ready())
    assert running.ends(0).err.count("giveUpAfter cannot work") == 2


def test_a_crash_from_before_the_wait_does_not_count_until_it_comes_again(api, namespace, owner, impatient):
    api.create(workload(owner))
    (made,) = set_pods(api, namespace, "crashing")
    running = impatient(1).says("keeps crashing").keeps_running(3)
    crash_again(api, made)
    running.ends(3, "gave up")


def test_short_faults_of_several_pods_in_turn_are_not_one_long_fault(api, namespace, owner, impatient):
    api.create(workload(owner, replicas=6))
    pods = set_pods(api, namespace, "ready", count=6)
    running = impatient(4).says("pending")
    for earlier, later in zip([None, *pods], pods, strict=False):
        api.set_status(later, pod_status("no-image"))
        if earlier:
            api.set_status(earlier, pod_status("ready"))
        running.keeps_running(1.2)
    running.ends(3, f"of this: Pod {pods[-1]['metadata']['name']}")


def starting(reason, **more):
    container = RUNNING | {"restartCount": 0, "state": {"waiting": {"reason": reason}}} | more
    return {"phase": "Pending", "containerStatuses": [container]}


def test_a_pod_that_starts_again_after_a_reboot_is_not_crashing(api, owner, impatient):
    made, running = api.create(pod(owner, "db")), impatient(1).says("it is Pending")
    before = {"terminated": {"exitCode": 255, "reason": "Unknown"}}
    api.set_status(made, starting("PodInitializing", restartCount=1, lastState=before))
    assert "crashing" not in running.says("has not started (PodInitializing)").keeps_running(2).err


@pytest.mark.parametrize("is_cured", [False, True])
def test_a_missing_secret_of_a_volume_counts_until_the_kubelet_gets_past_it(api, namespace, owner, impatient, is_cured):
    made = api.set_status(api.create(pod(owner, "db")), starting("ContainerCreating"))

    def event(kind, reason, message):
        about = {"kind": "Pod", "namespace": namespace, "name": "db", "uid": made["metadata"]["uid"]}
        said = {"type": kind, "reason": reason, "message": message, "involvedObject": about}
        api.create(
            {"apiVersion": "v1", "kind": "Event", "metadata": {"name": reason.lower(), "namespace": namespace}} | said
        )

    running = impatient(3).says("has not started")
    event("Warning", "FailedMount", 'MountVolume.SetUp failed for volume "tls" : secret "absent" not found')
    if is_cured:
        event("Normal", "Pulling", 'Pulling image "none"')
        running.keeps_running(6)
    else:
        running.ends(3, "gave up after 3s", 'secret "absent" not found')


def test_a_dead_watch_is_no_proof_that_the_fault_has_lasted(api, namespace, owner, impatient):
    api.create(workload(owner))
    (made,) = set_pods(api, namespace, "no-secret")
    with Proxy(api) as proxy:
        running = impatient(5, cluster={"server": proxy.url}).says("cannot start")
        proxy.kill_watches_silently()
        api.set_status(made, pod_status("ready"))
        running.keeps_running(7)
