"""The guard against an upgrade that deletes a CRD."""

import re
import shlex

import pytest

from tests.support import tools
from tests.support.api import eventually
from tests.support.kinds import Kind
from tests.support.process import Process

GUARD = {"guard": {"enabled": True}, "crds": {"auto": False}}
REFUSED = "this upgrade would delete it"


@pytest.fixture
def kind(api, helm, namespace, chart):
    """A kind whose CRD revision 1 has among its templates, with one precious object."""
    made = Kind()
    helm.deploy(chart(GUARD, templates=[made.crd()])).ends(0)
    api.create(made.object("precious", namespace))
    return made


def test_a_move_is_refused_until_the_printed_command_is_run(api, helm, namespace, chart, kind):
    # Helm deletes by its last deployed record, whatever has failed since and whatever the live CRD says of itself.
    api.patch(kind.crd(), {"metadata": {"annotations": None, "labels": None}})
    moved = chart(GUARD, crds=[kind.crd()])
    for _ in range(3):
        refused = helm.deploy(moved, "--history-max=2").ends(1, kind.name, REFUSED, "it is in revision 1")
    command = shlex.split(re.search(r"kubectl annotate .*?--overwrite", refused.err)[0])
    Process([tools.tool("kubectl"), *command[1:], f"--cache-dir={api.folder}/cache"], helm.environment).ends(0)
    helm.deploy(moved).ends(0)
    assert "deletionTimestamp" not in api.get(kind.crd())["metadata"]
    assert api.get(kind.object("precious", namespace))


def test_a_named_deletion_can_be_allowed_and_unkept_crds_are_warned_of(api, helm, chart, kind):
    unkept, kept = Kind(), Kind()
    templates = [unkept.crd(), kept.crd(annotations={"helm.sh/resource-policy": "keep"})]
    helm.deploy(chart(GUARD, templates=templates), "--set=waiter.guard.allowDelete={other.example.com}").ends(
        1, REFUSED
    )
    done = helm.deploy(chart(GUARD, templates=templates), f"--set=waiter.guard.allowDelete={{{kind.name}}}")
    done.ends(0, f"not kept: CustomResourceDefinition {unkept.name}: ")
    eventually(lambda: not api.get(kind.crd()))


def test_it_refuses_when_it_cannot_tell(api, helm, namespace, chart, kind, waiter):
    def guard(revision, token=None):
        return waiter(
            "guard",
            "--release=app",
            f"--revision={revision}",
            "--timeout=0",
            kubeconfig=api.kubeconfig(namespace, token=token),
        )

    helm.deploy(chart(GUARD)).ends(1, REFUSED)
    guard(1).ends(0)
    guard(3).ends(3, "cannot tell", "no record sh.helm.release.v1.app.v3")
    account, token = api.account(namespace)
    api.grant(namespace, account, [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}])
    guard(2, token).ends(4, "forbidden")
    first = api.list("v1", "Secret", namespace, "labelSelector=version=1")[0]
    api.patch(first, {"metadata": {"labels": {"status": "failed"}}})
    guard(2).ends(3, REFUSED)  # with none deployed, Helm compares with the last one
    api.patch(first, {"data": {"release": "bm9uc2Vuc2U="}})
    guard(2).ends(3, "damaged")
    api.delete(first)
    guard(2).ends(3, "cannot tell")
