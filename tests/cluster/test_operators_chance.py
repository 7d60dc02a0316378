"""`settle` runs only while the operator can act."""

import datetime
import json
import time

import pytest

from tests.support.api import eventually, unique
from tests.support.kinds import Kind, condition, unready
from tests.support.operator import Loop
from tests.support.workloads import set_pods, unowned

SETTLE = 3


def at(seconds_ago):
    return (datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=seconds_ago)).strftime("%FT%T.%fZ")


@pytest.fixture
def marks(namespace):
    return {"meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": namespace}


@pytest.fixture
def kind(api):
    """Of a domain of its own, since the Leases of other tests are in the same cluster."""
    return Kind(group=f"db.{unique('operator')}.io").install(api)


@pytest.fixture
def upgraded(api, namespace, kind, marks):
    """An object whose operator stamps nothing, and has not answered its new spec."""
    made = api.create(kind.object("a", namespace, {"conditions": [condition()]}, annotations=marks))
    return api.patch(made, {"spec": {"size": 2}})


@pytest.fixture
def waiting(kind, upgraded, wait):
    return lambda *more, **given: wait(f"{kind.name}/a", f"--settle={SETTLE}s", *more, **given)


@pytest.fixture
def lease(api, namespace, kind):
    def create(name=None, holder="old_1", age=3, where=namespace):
        metadata = {"name": name or f"31079dea.{kind.group.partition('.')[2]}", "namespace": where}
        spec = {"holderIdentity": holder, "leaseDurationSeconds": 4, "renewTime": at(age)}
        return api.create({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec})

    return create


class Leader(Loop):
    def __init__(self, api, lease, holder, slow_by=0):
        super().__init__(api, f"{api.path(lease, named=False)}?fieldSelector=metadata.name={lease['metadata']['name']}")
        self._lease, self._holder, self._slow_by = lease, holder, slow_by

    def reconcile(self, _):
        self._api.patch(self._lease, {"spec": {"holderIdentity": self._holder, "renewTime": at(self._slow_by)}})


@pytest.fixture
def operator(api, namespace, marks):
    eventually(lambda: api.list("v1", "ServiceAccount", namespace))

    def create(**annotations):
        metadata = {"name": "op", "namespace": namespace, "annotations": marks | annotations}
        return api.create(unowned("op") | {"metadata": metadata})

    return create


@pytest.mark.parametrize("slow_by", [0, 120])
def test_a_restart_that_outlasts_settle_is_waited_out_whatever_the_operators_clock(api, lease, waiting, slow_by):
    held = lease(where=api.namespace())
    running = waiting().says("is not renewing the Lease").keeps_running(SETTLE + 2)
    began = time.monotonic()
    with Leader(api, held, "new_2", slow_by):
        running.ends(0, "1 unproven")
    assert time.monotonic() - began >= SETTLE


def test_the_restarted_operators_refusal_is_heard(api, upgraded, lease, waiting):
    held = lease()
    running = waiting("--timeout=12s").says("is not renewing the Lease").keeps_running(SETTLE + 1)
    with Leader(api, held, "new_2"):
        time.sleep(1)
        api.set_status(upgraded, {"conditions": unready(message="no such size")["conditions"]})
        running.ends(1, "no such size")


def test_an_operator_that_dies_while_it_settles_starts_it_again(api, lease, waiting):
    held = lease(age=0)
    with Leader(api, held, "old_1"):
        running = waiting("--settle=8s").says("must settle").keeps_running(1)
    running.says("is not renewing the Lease").keeps_running(4)


def test_settle_does_not_start_while_a_workload_of_the_release_rolls_out(api, namespace, operator, waiting):
    operator()
    waiting("--timeout=0").ends(1)
    running = waiting().says("the release's Deployment op is rolling out").keeps_running(SETTLE + 1)
    began = time.monotonic()
    set_pods(api, namespace, "ready", "op")
    running.ends(0)
    assert time.monotonic() - began >= SETTLE


def test_a_lease_of_any_name_counts_if_a_pod_of_the_release_holds_it(api, namespace, operator, lease, waiting):
    operator()
    (pod,) = set_pods(api, namespace, "ready", "op")
    lease("leader", holder=f"{pod['metadata']['name']}_1234")
    waiting().says(f"is not renewing the Lease {namespace}/leader")


def test_what_holds_nothing_back(api, namespace, operator, lease, waiting):
    operator(**{"meta.helm.sh/release-name": "another"})
    lease("another.example.org")
    lease(age=3600)
    assert "does not start" not in waiting().ends(0).err


def test_a_lease_that_a_new_version_has_left_behind_holds_nothing_back(api, kind, lease, waiting):
    lease(age=20)
    with Leader(api, lease(f"v2.{kind.group}"), "new_2"):
        waiting().ends(0)


def test_leases_are_looked_for_where_they_may_be_read(api, namespace, kind, lease, waiting):
    lease()
    account, token = api.account(namespace)
    api.grant(namespace, account, [kind.rule("a")])
    waiting(token=token).ends(0)
    rule = {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["list", "watch"]}
    api.grant(namespace, account, [rule])
    waiting(token=token).says("is not renewing the Lease")


@pytest.mark.parametrize(
    "exception", [{"skip": True}, {"optional": True}, None], ids=["skipped", "optional", "no workloads"]
)
def test_a_workload_that_is_left_out_holds_nothing_back(namespace, kind, operator, waiting, exception):
    operator()
    document = {"release": {"name": "app", "namespace": namespace, "resources": {kind.name: [namespace]}}}
    if exception:
        document["overrides"] = [{"resource": "deployments.apps", "name": "op"} | exception]
    else:
        document["release"]["workloads"] = False
    waiting("--config=-", "--timeout=30s", stdin=json.dumps(document)).ends(0)


def test_the_catalogues_hold_starts_only_once_the_operator_has_rolled_out(api, namespace, marks, operator, wait):
    clusters = Kind("Cluster", "postgresql.cnpg.io").install(api)
    api.create(clusters.object("db", namespace, {"conditions": [condition()]}, annotations=marks))
    operator()
    running = wait(f"{clusters.name}/db", "--settle=2s").says("Deployment op is rolling out").keeps_running(3)
    set_pods(api, namespace, "ready", "op")
    running.keeps_running(1).ends(0)
