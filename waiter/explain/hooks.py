"""What has become of a release's hooks: their summaries, or why their pods never ran."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from waiter.base.fields import Json, integer, mapping, mappings, text
from waiter.helm.record import Record
from waiter.kube.client import Client, path_of
from waiter.kube.collection import Collection
from waiter.kube.errors import ApiError
from waiter.kube.events import describe_event, time_of_event, warnings_in
from waiter.readiness.pods import of_pod
from waiter.resources.builtin import JOB, POD
from waiter.resources.grants import LIST
from waiter.resources.model import Resource
from waiter.rules import status

_OURS = "app.kubernetes.io/name=waiter"
_LOG_LINES = 8
_DEADLINE = "Its deadline is waiter.timeout plus waiter.startupTimeout"


class Hook(NamedTuple):
    name: str
    stage: str
    state: str
    said: list[str]
    kind: str = JOB.kind
    uid: str = ""
    """Empty for one that Helm could not create."""

    @property
    def is_active(self) -> bool:
        return self.state in ("running", "not started")


class Hooks:
    def __init__(self, client: Client, namespace: str, log_lines: int = _LOG_LINES) -> None:
        self._client, self._namespace, self._log_lines = client, namespace, log_lines

    def of_release(self, release: str, record: Record | None) -> list[Hook]:
        """Oldest first. The post-renderer can only guess the release's name for its label, so the record counts too."""
        parts = [each for each in record.hooks() if each.stage] if record else []
        recorded = {each.name for each in parts}
        test_pods = self._list(POD, selector=f"{_OURS},waiter/hook,!job-name")
        own = [
            obj
            for obj in (*self._list(JOB, selector=_OURS), *test_pods)
            if text(obj, "metadata", "labels", "app.kubernetes.io/instance") == release
            or text(obj, "metadata", "name") in recorded
        ]
        own.sort(key=lambda obj: text(obj, "metadata", "creationTimestamp"))
        hooks = [self._of_job(obj) if obj["kind"] == JOB.kind else self._of_test(obj) for obj in own]
        failed = next((each for each in parts if each.has_failed), None)  # as is one that the server refused
        if record and failed and not any(each.name == failed.name and each.kind == failed.kind for each in hooks):
            hooks.append(Hook(failed.name, failed.stage, "failed", [f"Helm says: {record.description}"], failed.kind))
        return hooks

    def _of_test(self, pod: Json) -> Hook:
        states = {"Succeeded": "passed", "Failed": "failed", "Running": "running"}
        state = states.get(text(pod, "status", "phase"), "not started")
        return Hook(
            text(pod, "metadata", "name"),
            _stage_of(pod),
            state,
            list(self._of_pod(pod)),
            POD.kind,
            text(pod, "metadata", "uid"),
        )

    def _of_job(self, job: Json) -> Hook:
        ends = [status.find_condition(job, name) for name in ("Failed", "FailureTarget", "Complete")]
        end = next((each for each in ends if status.condition_value(each) == "true"), None)
        pods = [
            pod
            for pod in self._list(POD, selector=f"job-name={text(job, 'metadata', 'name')}")
            if text(job, "metadata", "uid")
            in (text(each, "uid") for each in mappings(pod, "metadata", "ownerReferences"))
        ]
        pod = max(pods, key=lambda each: text(each, "metadata", "creationTimestamp"), default=None)
        state = "passed" if text(end, "type") == "Complete" else "failed" if end else "not started"
        if not end and text(pod, "status", "phase") == "Running":
            state = "running"
        said = list(self._of_pod(pod) if pod else self._of_job_without_a_pod(job, end))
        return Hook(text(job, "metadata", "name"), _stage_of(job), state, said, uid=text(job, "metadata", "uid"))

    def _of_pod(self, pod: Json) -> Iterator[str]:
        own = next((each for each in mappings(pod, "status", "containerStatuses") if each.get("name") == "waiter"), {})
        ended, is_running = mapping(own, "state", "terminated"), "running" in mapping(own, "state")
        if why := text(pod, "status", "reason"):
            yield status.with_message(f"its pod was ended ({why})", text(pod, "status", "message"))
            if why == "DeadlineExceeded":
                yield _DEADLINE
        if text(ended, "message") and text(ended, "reason") != "ContainerStatusUnknown":
            yield from text(ended, "message").splitlines()
        elif is_running:
            yield from self._log_of(pod) or ["it is running, and its log is empty or may not be read"]
        elif ended and not why:
            yield f"it ended with exit code {integer(ended, 'exitCode')} ({text(ended, 'reason')}), and left no summary"
        else:
            complaint = of_pod(pod)
            if not why and complaint.reason:
                yield f"its pod has not run: {complaint.reason}"
            if complaint.is_vague or why:
                yield from self._warnings(pod)

    def _of_job_without_a_pod(self, job: Json, end: Json | None) -> Iterator[str]:
        if text(end, "message").startswith("waiter:"):  # report.jobStatus
            yield from text(end, "message").splitlines()
            return
        if end:
            yield f"the Job has ended, and has no pod: {status.describe_condition(end)}"
        refusals = self._warnings(job)
        yield from (f"no pod could be made: {each}" if each.startswith("FailedCreate") else each for each in refusals)
        if not (end or refusals):
            yield "the Job has no pod yet"

    def _log_of(self, pod: Json) -> list[str]:
        with suppress(ApiError):
            path = path_of(POD, self._namespace, text(pod, "metadata", "name")) + "/log"
            return self._client.plain_text(path, {"container": "waiter", "tailLines": self._log_lines}).splitlines()
        return []

    def _warnings(self, obj: Json) -> list[str]:
        """The latest of each reason."""
        with suppress(ApiError):
            events = [
                each.obj for each in warnings_in(self._client, self._namespace, text(obj, "metadata", "uid")).list()
            ]
            return list(
                {text(each, "reason"): describe_event(each) for each in sorted(events, key=time_of_event)}.values()
            )
        return []

    def _list(self, resource: Resource, selector: str) -> list[Json]:
        listed = Collection(self._client, resource, self._namespace, "", selector, verbs=LIST).list()
        return [item.obj for item in listed]


def _stage_of(obj: Json) -> str:
    return text(obj, "metadata", "labels", "app.kubernetes.io/component")
