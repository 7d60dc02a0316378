"""Objects on which a guess goes wrong."""

from pathlib import Path

import pytest
import yaml

from tests.unit.cases import build, judge, verdict
from waiter.readiness.conventions import words
from waiter.readiness.criteria import Criteria, Traits

CASES = yaml.safe_load(Path(__file__).with_name("easy_to_misjudge.yaml").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_verdict(case):
    found = verdict(case["object"] | {"metadata": {"name": "a", "generation": 1} | case["object"].get("metadata", {})})
    assert (found.state, case.get("says", "") in found.reason) == (case["state"], True), found


# Written out, so that a word cannot leave health.yaml unnoticed.
HEALTH = """
    Ready Available Healthy Succeeded Successful Success Complete Completed Established Programmed Synced Synchronized
    InSync Reconciled Accepted Admitted Valid Deployed Applied Installed Provisioned Bound UpToDate Released Connected
    Published Operational Online OK Active Compliant Issued Promoted Passed Stable Serving RolledOut Converged
    WidgetReady WidgetAvailable WidgetHealthy ClusterReady AllReady ReconcileSucceeded InstallSucceeded
"""
PHASES = "Running Started Green Up Done Finished Live Normal Enabled Processed Updated Upgraded InUse CreateComplete"
CONDITIONS = "isReady WidgetSynced AllReplicasReady PodsReady ResourcesAvailable DeploymentAvailable SyncSucceeded"
# And so that none of these can enter it.
NO_HEALTH = "Created Initialized Scheduled Configured Idle Known Present Registered Submitted Observed Approved Set"


@pytest.mark.parametrize("word", NO_HEALTH.split())
def test_a_step_on_the_way_is_not_health(word):
    assert {verdict(build(each)).state for each in (f"phase: {word}", f"conditions: {word}=True")} == {"pending"}


@pytest.mark.parametrize("phase", [*HEALTH.split(), *PHASES.split()])
def test_a_healthy_phase_passes_whole_and_not_with_another_word(phase):
    assert verdict(build({"phase": phase})).state == "ready"
    assert {verdict(build({"phase": each})).state for each in (f"Frob{phase}", f"{phase}Frob")} == {"pending"}


@pytest.mark.parametrize("name", [*HEALTH.split(), *CONDITIONS.split()])
def test_a_healthy_condition_passes_only_when_true(name):
    states = [
        verdict(build(f"conditions: {each}")).state for each in (f"{name}=True", f"{name}=False", f"Frob{name}=True")
    ]
    assert states == ["ready", "pending", "pending"]


# Written out, so that a word cannot leave trouble.yaml unnoticed.
TROUBLE = """
    abandoned aborted backoff blocked broken canceled cancelled cannot conflict crashed crashing denied disconnected
    evicted exceeded expired fail fatal fault incompatible incomplete inconclusive insufficient irreconcilable lost
    misconfigured missing noncompliant orphaned outdated partial refused rejected stale stalled stuck terminal timeout
    unable unauthorized unavailable unbound unreachable unready unrecoverable unresolved unschedulable unsuccessful
    unsupported unsynced red yellow amber warning critical down offline activating applying awaiting bootstrapping
    building configuring connecting creating deleting deploying downscaling draining expanding finalizing initializing
    installing issuing launching migrating ongoing pending preparing processing progressing promoting provisioning
    queued rebalancing reconciling recovering remediating removing resizing restarting restoring retrying rolling
    scaling starting stopping syncing terminating uninstalling updating upgrading validating verifying waiting
    paused suspended stopped halted closed hibernated inactive terminated deleted new submitted requested
    UpgradeStarted InstallRunning ScaleUp
"""


@pytest.mark.parametrize("phase", TROUBLE.split())
def test_a_word_of_trouble_outweighs_ready(phase):
    assert words.tone(phase, "Widget")
    assert verdict(build({"phase": phase, "conditions": "Ready=True"})).state == "pending"


@pytest.mark.parametrize(
    ("version", "kind"), [("cilium.io/v2", "CiliumNetworkPolicy"), ("autoscaling.k8s.io/v1", "VerticalPodAutoscaler")]
)
def test_a_silent_kind_that_can_be_refused_gives_its_operator_time(version, kind):
    (hold,) = judge(build(None, kind, version), Criteria(), Traits()).holds
    assert hold.lasts == 30
