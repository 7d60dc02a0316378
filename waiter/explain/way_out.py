"""What a user can set to get past the objects that a wait has failed on."""

from collections.abc import Iterator

from waiter.base.writing import in_one_line
from waiter.engine.model import End, Observation, Outcome
from waiter.owners.graph import Graph
from waiter.readiness.workload import Workload
from waiter.resources.builtin import CRD
from waiter.rules.verdict import Gap, Rule, State

MOST_OVERRIDES = 5


def suggest(outcome: Outcome, graph: Graph, recently: float) -> Iterator[str]:
    """`recently` is the cluster's time from which a pod that turned ready shows progress."""
    if outcome.end not in (End.NOT_READY, End.FAILED):
        return
    unready = [line for line in outcome.lines if line.verdict.state is not State.READY and not line.verdict.optional]
    workloads = (each for line in unready for each in _find_workloads(line, graph) if each.holds_back)
    if moving := next((each for each in workloads if _is_moving(each, graph, recently)), None):
        yield f"the rollout of {moving.name} was still moving at the deadline: raise waiter.timeout, or --timeout"
    excusable = [
        line for line in unready if line.resource not in ("", CRD.name) and line.verdict.gap is not Gap.MEANING
    ]
    if overrides := [_override_for(line) for line in excusable[:MOST_OVERRIDES]]:
        yield f"if that is by design, add to waiter.overrides: {', '.join(overrides)}"


def _find_workloads(line: Observation, graph: Graph) -> list[Workload]:
    return [line.rollout.workload] if line.rollout else list(graph.workloads(line.subject))


def _is_moving(workload: Workload, graph: Graph, recently: float) -> bool:
    new = [pod for pod in graph.pods_of(workload) if pod.is_new]
    return any((pod.ready_since or 0) >= recently for pod in new) and not any(pod.fault for pod in new)


def _override_for(line: Observation) -> str:
    change = {"owned": False} if line.verdict.rule is Rule.OWNED else {"optional": True}
    return in_one_line({"resource": line.resource, "name": line.subject.name} | change)
