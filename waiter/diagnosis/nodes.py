"""What is wrong with one object that may be beneath a target, in few enough bytes to keep thousands."""

import shlex
from typing import NamedTuple

from waiter.base.fields import Json, clip, dig, integer, mapping, mappings, text
from waiter.engine.model import Subject
from waiter.readiness.builtin import is_cast_off
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.precedence import judge
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.types import group_of
from waiter.rules import status
from waiter.rules.verdict import Basis, Rule, State

_PULLING = ("ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName")
_STARTING = ("ContainerCreating", "PodInitializing")
_LONGEST = 600


class Complaint(NamedTuple):
    reason: str = ""
    """Empty if the object is well."""
    hint: str = ""
    is_vague: bool = False
    """Its Events may say more."""


class Node(NamedTuple):
    subject: Subject
    owners: tuple[str, ...]
    complaint: Complaint
    claims: tuple[str, ...] = ()
    """For a pod that has no node yet, the names of its PersistentVolumeClaims."""


def node_of(obj: Json) -> Node | None:
    """None for an object that explains nothing, and has nothing beneath it that could."""
    if text(obj, "metadata", "deletionTimestamp"):
        return None
    owners = tuple(text(each, "uid") for each in mappings(obj, "metadata", "ownerReferences"))
    is_built_in = group_of(obj) in BUILT_IN_GROUPS
    if not is_built_in and not owners:
        return None
    is_pod = is_built_in and obj["kind"] == "Pod"
    complaint = of_pod(obj) if is_pod else _of_another(obj, is_built_in=is_built_in)
    if not complaint.reason and is_built_in and obj["kind"] != "Deployment":
        return None
    volumes = mappings(obj, "spec", "volumes") if is_pod and not text(obj, "spec", "nodeName") else []
    claims = filter(None, (text(each, "persistentVolumeClaim", "claimName") for each in volumes))
    return Node(Subject.of(obj), owners, complaint._replace(reason=clip(complaint.reason, _LONGEST)), tuple(claims))


def _of_another(obj: Json, *, is_built_in: bool) -> Complaint:
    refused = status.find_condition(obj, "ReplicaFailure")
    if refused and status.condition_value(refused) == "true":
        return Complaint(f"its pods are refused: {text(refused, 'message')}")
    verdict = judge(obj, Criteria(ignore_generation=True), Traits())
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
    if status.condition_value(scheduled) == "false":
        return Complaint(status.with_message(f"no node fits ({text(scheduled, 'reason')})", text(scheduled, "message")))
    containers = mappings(pod, "status", "initContainerStatuses") + mappings(pod, "status", "containerStatuses")
    complaints = [_of_container(pod, each) for each in containers if not each.get("ready")]
    complaints = sorted((each for each in complaints if each.reason), key=lambda each: each.is_vague)
    phase = status.with_message(f"it is {text(pod, 'status', 'phase') or 'Pending'}", text(pod, "status", "message"))
    return complaints[0] if complaints else Complaint(phase, is_vague=True)


def _of_container(pod: Json, container: Json) -> Complaint:
    name, waiting = text(container, "name"), mapping(container, "state", "waiting")
    why, message = text(waiting, "reason"), text(waiting, "message")
    if why in _PULLING:
        said = f"container {name} cannot pull the image {text(container, 'image')} ({why})"
        return Complaint(status.with_message(said, message))
    if waiting and why not in (*_STARTING, "CrashLoopBackOff"):
        return Complaint(status.with_message(f"container {name} cannot start ({why})", message))
    # The message of an exit can be the end of the container's log, so it is not quoted.
    ended = mapping(container, "state", "terminated") or mapping(container, "lastState", "terminated")
    has_restarted = bool(integer(container, "restartCount")) or why == "CrashLoopBackOff"
    if ended and (has_restarted or integer(ended, "exitCode")):
        last = f"exit code {integer(ended, 'exitCode')} ({text(ended, 'reason') or 'Error'})"
        logs = ["kubectl", "logs", "-n", text(pod, "metadata", "namespace"), text(pod, "metadata", "name"), "-c", name]
        if has_restarted:
            said = f"container {name} keeps crashing (CrashLoopBackOff), last with {last}"
            return Complaint(said, shlex.join([*logs, "--previous"]))
        return Complaint(f"container {name} ended with {last}", shlex.join(logs))
    if dig(container, "state", "running") is not None:
        return Complaint(f"container {name} is running, and not ready", is_vague=True)
    return Complaint(f"container {name} has not started ({why})", is_vague=True) if waiting else Complaint()


def describe_event(event: Json) -> str:
    return f"{text(event, 'reason')}: {clip(text(event, 'message'), 500)}"


def time_of_event(event: Json) -> str:
    times = text(event, "series", "lastObservedTime"), text(event, "lastTimestamp"), text(event, "eventTime")
    return max(times) or text(event, "metadata", "creationTimestamp")
