"""What is wrong with one object that may be beneath a target."""

import shlex

from waiter.base.fields import Json, clip, dig, integer, mapping, mappings, text, timestamp
from waiter.engine.model import Complaint, Fault, Lease, Node, Progress, Rollout, Subject
from waiter.plan.manifests import OPTIONAL, SKIP
from waiter.readiness.builtin import is_cast_off
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.owned import Workload
from waiter.readiness.precedence import judge
from waiter.resources.beneath import LEASE, WORKLOADS
from waiter.resources.builtin import BUILT_IN_GROUPS, EVENT
from waiter.resources.types import group_of
from waiter.rules import status
from waiter.rules.verdict import Basis, Rule, State

_PULLING = ("ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName")
_STARTING = ("ContainerCreating", "PodInitializing")
_CANNOT_START = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_LONGEST = 600
_REVISIONS = {
    "Deployment": ("metadata", "annotations", "deployment.kubernetes.io/revision"),
    "ReplicaSet": ("metadata", "annotations", "deployment.kubernetes.io/revision"),
    "StatefulSet": ("status", "updateRevision"),
    "DaemonSet": ("metadata", "annotations", "deprecated.daemonset.template.generation"),
    "Pod": ("metadata", "labels", "controller-revision-hash"),
    "Job": (),
}


def node_of(obj: Json, *, with_rollout: bool = False) -> Node | None:
    """None for an object that explains nothing, holds nothing back, and has nothing beneath it that could."""
    node, is_built_in = Node.of(obj), group_of(obj) in BUILT_IN_GROUPS
    kind = node.subject.kind if is_built_in else ""
    if kind == EVENT.kind:
        about = Subject("", "", uid=text(obj, "involvedObject", "uid"))
        return Node(node.subject, (about,), Complaint(describe_event(obj), time=time_of_event(obj)))
    if kind == LEASE.kind:
        return Node(node.subject, (), lease=_lease(obj))
    is_owned = any(owner.group not in BUILT_IN_GROUPS for owner in node.owners)
    is_a_releases = node.release and not node.owners and kind != "Pod" and not _opts_out(obj)
    if any(each.kind == kind for each in WORKLOADS) and (is_owned or is_a_releases):
        node = node._replace(workload=Workload.of(obj))
    if not text(obj, "metadata", "deletionTimestamp"):
        complaint = of_pod(obj) if kind == "Pod" else _of_another(obj, is_built_in=is_built_in)
        node = node._replace(complaint=complaint._replace(reason=clip(complaint.reason, _LONGEST)))
    if kind == "Pod" and not text(obj, "spec", "nodeName"):
        claims = (text(each, "persistentVolumeClaim", "claimName") for each in mappings(obj, "spec", "volumes"))
        node = node._replace(claims=tuple(filter(None, claims)))
    if with_rollout and kind in _REVISIONS:
        return node._replace(rollout=_rollout(obj))
    is_of_use = node.workload or node.complaint.reason or kind == "Deployment" if is_built_in else node.owners
    return node if is_of_use else None


def _opts_out(obj: Json) -> bool:
    return any(text(obj, "metadata", "annotations", key).lower() == "true" for key in (SKIP, OPTIONAL))


def _lease(obj: Json) -> Lease:
    created = timestamp(obj, "metadata", "creationTimestamp") or 0
    duration = integer(obj, "spec", "leaseDurationSeconds") or 0
    return Lease(text(obj, "spec", "holderIdentity"), created, timestamp(obj, "spec", "renewTime") or 0, duration)


def _rollout(obj: Json) -> Rollout:
    kind, created = obj["kind"], timestamp(obj, "metadata", "creationTimestamp") or 0
    revision = text(obj, *_REVISIONS[kind])
    if kind != "Pod":
        is_stale = integer(obj, "status", "observedGeneration") != integer(obj, "metadata", "generation")
        return Rollout("" if is_stale and kind != "ReplicaSet" else revision, created, None)
    containers = mappings(obj, "status", "containerStatuses")
    progress: Progress | None = Progress.STARTING
    if text(obj, "metadata", "deletionTimestamp") or text(obj, "status", "phase") == "Failed":
        progress = None
    elif not of_pod(obj).reason:
        progress = Progress.READY
    elif containers and all(dig(each, "state", "running") is not None for each in containers):
        progress = Progress.RUNNING
    return Rollout(text(obj, "metadata", "labels", "pod-template-generation") or revision, created, progress)


def _of_another(obj: Json, *, is_built_in: bool) -> Complaint:
    refused = status.find_condition(obj, "ReplicaFailure")
    if refused and status.condition_value(refused) == "true":
        return Complaint(f"its pods are refused: {text(refused, 'message')}")
    verdict = judge(obj, Criteria(ignore_generation=True, owned=False), Traits())
    if verdict.state is State.READY or verdict.gap or verdict.basis is Basis.PAUSED or verdict.rule is Rule.NONE:
        return Complaint()
    if obj["kind"] == "PersistentVolumeClaim" and is_built_in:
        return Complaint(f"the claim is not bound ({verdict.reason})", is_vague=True)
    return Complaint(verdict.reason, is_vague=is_built_in)


def of_pod(pod: Json) -> Complaint:
    is_ready = status.condition_value(status.find_condition(pod, "Ready")) == "true"
    if is_ready or text(pod, "status", "phase") == "Succeeded" or is_cast_off(pod):
        return Complaint()
    scheduled = status.find_condition(pod, "PodScheduled")
    if text(scheduled, "reason") == "SchedulingGated":
        gates = ", ".join(text(each, "name") for each in mappings(pod, "spec", "schedulingGates"))
        return Complaint(status.with_message("it is held by a scheduling gate", gates))
    if status.condition_value(scheduled) == "false":
        return Complaint(status.with_message(f"no node fits ({text(scheduled, 'reason')})", text(scheduled, "message")))
    containers = mappings(pod, "status", "initContainerStatuses") + mappings(pod, "status", "containerStatuses")
    complaints = [_of_container(pod, each) for each in containers if not each.get("ready")]
    complaints = sorted((each for each in complaints if each.reason), key=lambda each: (each.is_vague, not each.fault))
    phase = status.with_message(f"it is {text(pod, 'status', 'phase') or 'Pending'}", text(pod, "status", "message"))
    return complaints[0] if complaints else Complaint(phase, is_vague=True)


def _of_container(pod: Json, container: Json) -> Complaint:
    name, waiting = text(container, "name"), mapping(container, "state", "waiting")
    why, message = text(waiting, "reason"), text(waiting, "message")
    if why in _PULLING:
        said = f"container {name} cannot pull the image {text(container, 'image')} ({why})"
        return Complaint(status.with_message(said, message), fault=Fault("image", name, Progress.RUNNING))
    if waiting and why not in (*_STARTING, "CrashLoopBackOff"):
        fault = Fault("start", name, Progress.RUNNING) if why in _CANNOT_START else None
        return Complaint(status.with_message(f"container {name} cannot start ({why})", message), fault=fault)
    # The message of an exit can be the end of the container's log, so it is not quoted.
    ended = mapping(container, "state", "terminated") or mapping(container, "lastState", "terminated")
    has_restarted = bool(integer(container, "restartCount")) or why == "CrashLoopBackOff"
    if dig(container, "state", "running") is not None:  # one that is crashing is soon seen waiting again
        return Complaint(f"container {name} is running, and not ready", is_vague=True)
    if ended and (has_restarted or integer(ended, "exitCode")):
        last = f"exit code {integer(ended, 'exitCode')} ({text(ended, 'reason') or 'Error'})"
        logs = ["kubectl", "logs", "-n", text(pod, "metadata", "namespace"), text(pod, "metadata", "name"), "-c", name]
        if has_restarted:
            said = f"container {name} keeps crashing (CrashLoopBackOff), last with {last}"
            return Complaint(said, shlex.join([*logs, "--previous"]), fault=Fault("crash", name, Progress.READY))
        return Complaint(f"container {name} ended with {last}", shlex.join(logs))
    return Complaint(f"container {name} has not started ({why})", is_vague=True) if waiting else Complaint()


def describe_event(event: Json) -> str:
    return f"{text(event, 'reason')}: {clip(text(event, 'message'), 500)}"


def time_of_event(event: Json) -> str:
    times = text(event, "series", "lastObservedTime"), text(event, "lastTimestamp"), text(event, "eventTime")
    return max(times) or text(event, "metadata", "creationTimestamp")
