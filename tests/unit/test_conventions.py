"""Operators that nobody has written a rule for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.kinds import Kind
from tests.unit.cases import build, operator_cases, verdict
from waiter.readiness.builtin import RULES
from waiter.targets.document import from_document

READY = [
    "conditions: Ready=True",
    "conditions: Available=True Degraded=False Progressing=False",
    "conditions: Available=True Progressing=True/NewReplicaSetAvailable",
    "conditions: Ready=True UpdateAvailable=False BackupReady=False/Disabled",
    "conditions: WidgetSynced=True",
    "conditions: Running=True/Successful Failure=False",
    "conditions: {Ready: {status: true}}",
    "phase: Running",
    "state: READY",
    "{health: green, phase: Cruise}",
    "health: {status: Healthy}",
    "compliant: Compliant",
    "ready: true",
    "{replicas: 3, readyReplicas: 3}",
    "{numberReady: 2, desiredNumberScheduled: 2}",
    "zones: {a: {members: 2, readyMembers: 2}}",
    "phase: Deploy Succeed",
    "state: UPGRADE_COMPLETE",
    "phase: Activated",
    "phase: Running (3/3)",
    "status: 2/2",
    "state: {name: Ready}",
    "conditions: Ready=True MeshAvailable=False/NotInstalled",
    "conditions: Creating=True~1 Ready=True~5",
    "conditions: Failed=True~1 Deployed=True~5",
    "conditions: Ready=False~1 Ready=True~5",
    "conditions: Ready=True~1 Upgrading=True~2 Ready=True~5",
    "conditions: [{state: Failed, timestamp: '1'}, {state: Running, timestamp: '2'}]",
    "{phase: Ready, recentMaintenance: [{result: Failed}]}",
    "{phase: Ready, message: '2 done, 0 failed'}",
    "{conditions: Ready=True, lastError: once, history: [{phase: Failed}], backup: {state: Disabled}}",
    "conditions: Ready=True/CertificateNotExpired",
    "conditions: Accepted=True/ConflictResolved",
    "conditions: Reconciled=True Synchronizing=False/WaitingForSchedule",
    "conditions: Valid=True Throttled=False",
    "ready: 'Yes'",
    "{phase: Running, tlsStatus: Not enabled}",
    "{conditions: Ready=True, backupStatus: NotConfigured}",
    "{phase: Running, upgradeStatus: NoUpgrade}",
    "{phase: Running, error: {code: 0, message: ''}}",
    "{phase: Running, error: <nil>, errorCode: 0, lastError: no error}",
    "{phase: Running, version: v1.2.3, desiredVersion: '1.2'}",
    "{phase: Running, version: '3', targetVersion: latest}",
    "{phase: Running, lastEvent: Failed, failures: 2, pod: {lastState: {exitCode: 137, reason: Evicted}}}",
]
PENDING = [
    "conditions: ApiReady=True DatabaseReady=True Degraded=False",
    "conditions: Running=True Failed=False",
    "conditions: Frobbed=True/ReconcileSucceeded",
    "{phase: Running, conditions: Unschedulable=True~1 Scheduled=True~5}",
    "bundle: {state: ready}",
    "sites: {a: {engine: {conditions: Ready=True}}}",
    "components: {api: Running, db: Running}",
    "{apiStatus: Running, dbStatus: Ready}",
    "conditions: Updated=True Updating=False Degraded=False",
    "conditions: Configured=True Progressing=False",
    "conditions: Progressing=False/Completed",
    "conditions: ReconcileError=False/ReconcileSuccess",
    "lastSyncStatus: Success",
    "message: Reconciled successfully",
    "loadBalancer: {ingress: [{ip: 192.0.2.1}]}",
    "state: created",
    "{}",
    "observedGeneration: 1",
    "conditions: []",
    "conditions: Ready=False",
    "conditions: Ready=Unknown",
    "conditions: Initialized=True DatabaseReady=True",
    "conditions: Degraded=False Progressing=False",
    "conditions: Ready=True Degraded=True",
    "conditions: Ready=True Reconciling=True",
    "conditions: Ready=True Synced=False",
    "conditions: Ready=True NotReady=True",
    "conditions: Ready=True Paused=True",
    "conditions: Available=True Progressing=False/ProgressDeadlineExceeded",
    "conditions: Accepted=True DatabaseReady=Unknown",
    "conditions: Reconciled=True/ReconcileFailed",
    "conditions: Running=True",
    "{conditions: Ready=True, phase: Upgrading}",
    "{conditions: Ready=True, error: no route}",
    "{conditions: Ready=True, replicas: 3, readyReplicas: 2}",
    "{conditions: Ready=True, members: [{conditions: Ready=False}]}",
    "{conditions: Accepted=True, phase: Cruise}",
    "{health: green, phase: Defragmenting}",
    "{phase: Running, replicas: 3, updatedReplicas: 3}",
    "{phase: Running, replicas: 4, updatedReplicas: 3, readyReplicas: 4}",
    "phase: Error",
    "conditions: Deployed=True Frobbed=True/FrobError",
    "{phase: Running, workerState: {a: Running, b: Pending}}",
    "{phase: Completed, failed: 2}",
    "phase: NotReady",
    "phase: Inactive",
    "phase: PartiallyReady",
    "phase: NetworkReady",
    "desiredState: Running",
    "license: {status: valid}",
    "compliant: NonCompliant",
    "ready: false",
    "ready: 1/2",
    "phase: Ready (2 of 3)",
    "phase: Running (0/0)",
    "phase: Install",
    "{phase: Running, message: Waiting for the pods}",
    "{phase: Active, reason: 'sync: failed to dial'}",
    "conditions: ApiReady=True DatabaseReady=True Frobbed=False",
    "conditions: Progressing=True~1 Available=True~5",
    "conditions: Degraded=True~1 Ready=True~5",
    "conditions: Ready=True~1 Failed=True~5",
    "conditions: Ready=True~1 Ready=False~5",
    "conditions: Ready=True Ready=False",
    "conditions: Failed=True@1~1 Ready=True@1~5",
    "conditions: Failed=True~1 Upgrading=False~2 Ready=True~5",
    "conditions: [{state: Running, timestamp: '1'}, {state: Failed, timestamp: '2'}]",
    "backup: {state: Succeeded}",
    "{api: {state: ready}, db: {state: Cruise}}",
    "components: {api: Running, db: Cruise}",
    "{apiStatus: Running, dbStatus: Pending}",
    "{replicas: 0, readyReplicas: 0}",
    "parents: [{conditions: Accepted=True}, {conditions: []}]",
    "conditions: Initialized=True Progressing=False",
    "conditions: Updated=True Updating=False/WaitingForNodes",
    "conditions: Created=True Failed=False",
    "conditions: BackupFailed=False/Succeeded",
    "conditions: Progressing=Unknown/Completed",
    "conditions: Completed=True/DeadlineExceeded",
    "conditions: Reconciled=True/InvalidSpec",
    "conditions: Valid=True Frobbed=False/WaitingForPods",
    "conditions: Deployed=True Running=False",
    "conditions: Available=True RolledOut=False",
    "lastBackupStatus: Success",
    "lastPhase: Ready",
    "{message: Done, conditions: Initialized=True}",
    "{message: Done, phase: Cruise}",
    "loadBalancer: {}",
    "ready: 'No'",
    "{phase: Running, tlsStatus: NotConfigured}",
    "{phase: Running, error: {code: 7}}",
    "{phase: Running, errorCode: 500}",
    "{phase: Running, exception: boom}",
    "{phase: Running, failures: [a]}",
    "{phase: Running, reason: InvalidConfig}",
    "{phase: Running, message: secret a not found}",
    "{phase: Running, robustness: degraded}",
    "{phase: Running, notReadyReplicas: 1}",
    "{phase: Running, currentVersion: '1', targetVersion: '2'}",
    "{phase: Running, replicas: 1, desiredReplicas: 3}",
    "{phase: Completed, exitCode: 1}",
    "{phase: Completed, outcome: Failed}",
]


@pytest.mark.parametrize(
    ("status", "state"), [*((each, "ready") for each in READY), *((each, "pending") for each in PENDING)]
)
def test_verdict(status, state):
    assert verdict(build(status)).state == state


def test_running_is_not_success_for_a_kind_that_runs_to_an_end():
    assert verdict(build("phase: Running", "DatabaseBackup")).state == "pending"
    assert verdict(build("phase: Running", "ScheduledBackup")).state == "ready"


def test_the_good_end_of_a_run_replaces_the_steps_that_it_went_through():
    steps = "conditions: Running=True~1 Scaling=True~2"
    assert verdict(build(f"{steps} Successful=True~3", "ResizeRequest")).state == "ready"
    assert verdict(build(f"{steps} Successful=True~3")).state == "pending"
    assert verdict(build(f"{steps} Successful=True~0", "ResizeRequest")).state == "pending"
    assert verdict(build(f"{steps} Ready=True~3", "ResizeRequest")).state == "pending"
    assert verdict(build(f"{steps} DataSynced=False~2 Complete=True~3", "ResizeRequest")).state == "pending"


def test_the_false_flag_of_an_extra_counts_only_if_the_spec_asks_for_it():
    status = "{phase: Running, backupReady: false}"
    assert verdict(build(status)).state == "ready"
    assert verdict(build(status, spec={"storage": {"backupRepositories": ["a"]}})).state == "pending"
    assert verdict(build(status, "BackupServer")).state == "pending"


def test_counters_are_held_to_the_spec():
    assert (
        verdict(build("{replicas: 2, readyReplicas: 2}", spec={"replicas": 3})).reason
        == "status.readyReplicas is 2 of 3 (spec.replicas)"
    )


def test_a_reason_quotes_the_field_and_the_controller():
    found = verdict(build("{phase: Error, message: no disk}"))
    assert (found.reason, found.field, found.rule) == ("status.phase is Error: no disk", "status.phase", "conventions")


def test_an_empty_ready_column_outweighs_a_lesser_sign():
    kind = Kind(
        group="example.com",
        columns=({"name": "Ready", "type": "string", "jsonPath": '.status.conditions[?(@.type=="Ready")].status'},),
    )
    assert verdict(build("conditions: Synced=True"), kind.crd()).reason.startswith("the CRD's Ready column is empty")
    assert verdict(build("conditions: Synced=True Ready=True"), kind.crd()).state == "ready"


def test_trouble_in_a_column_outweighs_ready_unless_it_is_only_that_conditions_wording():
    def judged(path, status):
        column = {"name": "Status", "type": "string", "jsonPath": path}
        return verdict(build(status), Kind(group="example.com", columns=(column,)).crd()).state

    assert judged(".status.mood", "{conditions: Ready=True, mood: Upgrading}") == "pending"
    assert judged(".status.conditions[0].reason", "conditions: Available=True/Reconciling") == "ready"


def test_a_column_that_shows_the_spec_proves_nothing():
    kind = Kind(group="example.com", columns=({"name": "State", "type": "string", "jsonPath": ".spec.state"},))
    assert verdict(build("id: 7", spec={"state": "Running"}), kind.crd()).state == "pending"


@pytest.mark.parametrize(
    "status",
    [
        "id: abc",
        "state: 7",
        "conditions: Defragmenting=True",
        "conditions: DataReady=True",
        "conditions: Initialized=True",
    ],
)
def test_what_nothing_understands_is_pending_and_has_one_remedy(status):
    obj = build(status)
    obj["status"]["adminPassword"] = "hunter2"
    found = verdict(obj)
    assert (found.state, "hunter2" in found.hint) == ("pending", False)
    (override,) = from_document(f"overrides: [{found.hint.partition('waiter.overrides: ')[2]}]").overrides
    assert verdict(obj, **override.changes).state == "ready"


@pytest.mark.parametrize(("kind", "name"), [("Database", "DataReady"), ("KafkaTopic", "KafkaReady")])
def test_a_part_whose_name_is_in_the_kinds_does_not_prove_the_whole(kind, name):
    assert verdict(build(f"conditions: {name}=True", kind)).state == "pending"
    assert verdict(build(f"conditions: {kind}Ready=True", kind)).state == "ready"


KEYS = "conditions type status phase observedGeneration replicas readyReplicas message error parents ready health scale"
ANY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["Ready", "True", "1/2", "", "²"])
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()) | st.text(max_size=3), inner, max_size=4)
    ),
)
TYPES = sorted(
    {(obj["apiVersion"], obj["kind"]) for _, obj, _ in operator_cases()}
    | {(f"{group}/v1", kind) for group, kind in RULES}
)


@settings(max_examples=40)
@given(ANY, ANY, ANY)
def test_no_shape_of_object_raises(status, spec, managed):
    for version, kind in [
        *TYPES,
        ("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
        ("example.com/v1", "Widget"),
    ]:
        obj = build(None, kind, version, generation=2, managedFields=managed) | {"status": status, "spec": spec}
        assert verdict(obj, obj).reason


def test_one_member_in_trouble_is_found_among_many_alike():
    members = [{"name": f"m{index}", "state": "Running"} for index in range(500)]
    assert verdict(build({"members": members})).state == "ready"
    members[377]["state"] = "Failed"
    assert verdict(build({"members": members})).reason == "status.members[377].state is Failed"


@pytest.mark.parametrize(
    ("well", "unwell"),
    [
        ({"state": "Running"}, {"state": "Failed"}),
        ({"ready": "2", "total": "2"}, {"ready": "2", "total": "3"}),
        ({"node": {"phase": "Running"}}, {"node": {"phase": "Failed"}}),
        ({"type": "Extra", "status": "False"}, {"type": "Extra", "status": "False", "severity": "Error"}),
    ],
)
def test_a_member_is_not_passed_over_as_a_repeat_if_it_differs_in_what_counts(well, unwell):
    members = [{"name": f"member-{index}"} | well for index in range(50)]
    assert verdict(build({"phase": "Running", "members": members})).state == "ready"
    found = verdict(build({"phase": "Running", "members": [*members, {"name": "last"} | unwell]}))
    assert (found.state, "members[50]" in found.reason) == ("pending", True)
