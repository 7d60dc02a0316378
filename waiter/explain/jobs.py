"""The release's Jobs are not waited for. One that has failed, or cannot start, gets a warning."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from waiter.base.errors import InputError
from waiter.base.fields import Json, integer, text
from waiter.kube.client import Client
from waiter.kube.collection import Collection
from waiter.kube.errors import ApiError
from waiter.kube.events import describe_event, warnings_in
from waiter.readiness import builtin
from waiter.readiness.pods import examine_pod
from waiter.resources.builtin import JOB, POD
from waiter.rules.verdict import State
from waiter.targets.manifests import is_hook, own_criteria


def find_troubled_jobs(client: Client, namespace: str, is_marked: Callable[[Json], bool], budget: float) -> list[str]:
    """What is refused, or does not come within the budget, is left out."""
    found: list[str] = []

    def look() -> None:
        with suppress(ApiError, InputError):
            jobs = [item.obj for item in Collection(client, JOB, namespace).list() if is_marked(item.obj)]
            for job in (each for each in jobs if not is_hook(each) and own_criteria(each)):
                if trouble := next(_find_trouble(client, job), ""):
                    found.append(f"Job {namespace}/{text(job, 'metadata', 'name')} {trouble}")

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    thread.join(max(budget, 0))
    return found.copy()


def _find_trouble(client: Client, job: Json) -> Iterator[str]:
    namespace, name, uid = (text(job, "metadata", key) for key in ("namespace", "name", "uid"))
    verdict = builtin.judge(job)
    if verdict.state is State.FAILED:
        yield f"has failed: {verdict.reason}"
    if verdict.state is not State.PENDING:
        return
    pods = [item.obj for item in Collection(client, POD, namespace, selector=f"job-name={name}").list()]
    for complaint in map(examine_pod, pods):
        if complaint.reason and not complaint.is_vague:
            yield f"is in trouble: {complaint.reason}"
    if not pods and not integer(job, "status", "succeeded"):
        yield from (f"cannot start: {describe_event(each.obj)}" for each in warnings_in(client, namespace, uid).list())
