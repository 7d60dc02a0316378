"""Applies CRDs, unless that would lose or strand what is stored. All are checked before any is changed."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from waiter.base.fields import Json, mapping, text
from waiter.crds import age, stored
from waiter.crds.age import STAMP, Origin
from waiter.crds.change import Change
from waiter.crds.sending import send, to_send
from waiter.engine.model import End, Outcome, Sighting, Subject
from waiter.feeds.cluster import Cluster
from waiter.feeds.served import served_feeds
from waiter.helm.deployed import used_by
from waiter.helm.own_hook import Runner
from waiter.kube.client import Client
from waiter.kube.errors import ApiError
from waiter.plan.model import CRD_TYPE, Target
from waiter.readiness.crd import Needs, served_versions
from waiter.readiness.criteria import Criteria
from waiter.resources.builtin import CRD
from waiter.rules.checks import Goal
from waiter.rules.verdict import Rule, State, Verdict
from waiter.steps.chart_crds import ChartCrds
from waiter.steps.model import Context, Step
from waiter.steps.writing import Writer

_NOT_CHANGED = "no CRD has been changed. To apply one even so, list it in waiter.crds.allowLoss, or pass --allow-loss"
_UNDER_ARGO = "Argo CD applies crds/ itself, after this hook, so they have only been checked"


class Given(NamedTuple):
    manifest: Json
    origin: Origin

    @property
    def subject(self) -> Subject:
        return Subject(CRD.api_version, CRD.kind, "", text(self.manifest, "metadata", "name"))


class _Decision(NamedTuple):
    said: str
    write: Json | None = None
    is_refused: bool = False
    is_left_alone: bool = False


@dataclass(kw_only=True)
class ApplyCrds(Step):
    timeout: float
    allowed: Collection[str] = ()
    dry_run: bool = False
    protects_data = True

    @abstractmethod
    def given(self, context: Context) -> list[Given]: ...

    def say(self, context: Context, crd: Given, said: str) -> None:
        context.reporter.log.info(crd.subject.name, reason=said)

    def take(self, context: Context) -> Outcome:
        crds, writer = self.given(context), Writer(context.session)
        client, deployed = context.connection.client, cache(partial(used_by, context.reader().records))

        def decide(crd: Given) -> _Decision:
            return context.session.fetch(crd.subject, partial(self._decide, crd, client, deployed))

        decisions = list(map(decide, crds))
        if refused := [_refusal(crd, each) for crd, each in zip(crds, decisions, strict=True) if each.is_refused]:
            return Outcome(End.FAILED, refused, notes=(_NOT_CHANGED,))
        if context.hook.runner is Runner.ARGO_CD:
            context.reporter.log.info(_UNDER_ARGO)
            return Outcome(End.READY, [], warnings=tuple(_downgrades(crds, decisions)))
        applied = []
        for crd, first in zip(crds, decisions, strict=True):
            decision = first if self.dry_run else _carry_out(crd, first, writer, client, decide)
            if decision.is_refused:
                return Outcome(End.FAILED, [_refusal(crd, decision)])
            self.say(context, crd, decision.said)
            if not decision.is_left_alone:
                applied.append(crd)
        return Outcome(End.READY, []) if self.dry_run else _until_served(applied, context)

    def _decide(self, crd: Given, client: Client, deployed: stored.Deployed) -> _Decision:
        live = client.find(CRD, "", crd.subject.name)
        write = to_send(crd.manifest, live)
        write["metadata"]["annotations"] = write["metadata"]["annotations"] | {STAMP: age.stamp_for(live, *crd)}
        if not live:
            return _tried(client, write, lambda _: _Decision("created", write))
        if text(live, "metadata", "deletionTimestamp"):
            return _Decision("it is being deleted, and with it all its objects", is_refused=True)
        change, is_allowed = Change(live, write), crd.subject.name in self.allowed
        if why := age.why_newer(live, *crd, may_guess=change.takes_something_away and not is_allowed):
            return _Decision(f"left alone, since it may be newer: {why}", is_left_alone=True)
        if not is_allowed and (refusals := stored.refusals(change, client, deployed)):
            return _Decision("; ".join(refusals), is_refused=True)

        def compared(result: Json) -> _Decision:
            if _content(result) != _content(live):
                return _Decision(change.in_words(), write)
            return _Decision("unchanged", write if age.is_stamp_behind(live, crd.origin) else None)

        return _tried(client, write, compared)


def _tried(client: Client, write: Json, if_taken: Callable[[Json], _Decision]) -> _Decision:
    try:
        result = send(client, write, dry_run=True)
    except ApiError as error:
        if error.status not in (400, 413, 415, 422) and "denied" not in str(error):  # the last is an admission policy
            raise
        return _Decision(str(error), is_refused=True)
    return if_taken(result)


def _content(crd: Json) -> tuple[Json, ...]:
    annotations = mapping(crd, "metadata", "annotations") | {STAMP: ""}
    return mapping(crd, "spec"), mapping(crd, "metadata", "labels"), annotations


def _carry_out(
    crd: Given, decision: _Decision, writer: Writer, client: Client, decide: Callable[[Given], _Decision]
) -> _Decision:
    """After a conflict or a lost answer, it starts again from what is there."""
    said = decision.said
    while decision.write and (
        error := writer.attempt(crd.subject, partial(send, client, decision.write, dry_run=False))
    ):
        writer.back_off(crd.subject, error)
        decision = decide(crd)
    return decision._replace(said=said) if decision.said == "unchanged" else decision


def _refusal(crd: Given, decision: _Decision) -> Sighting:
    return Sighting(crd.subject, Verdict(State.FAILED, decision.said, Rule.GUARD))


def _downgrades(crds: list[Given], decisions: list[_Decision]) -> Iterator[str]:
    for crd, decision in zip(crds, decisions, strict=True):
        if decision.is_left_alone:
            yield f"Argo CD is about to replace {crd.subject.name}, which would otherwise be {decision.said}"


def _until_served(crds: list[Given], context: Context) -> Outcome:
    targets = [
        Target(
            CRD_TYPE,
            crd.subject.name,
            criteria=Criteria(Goal.parse(["served"]), needs=Needs.like(crd.manifest, only_warns=False)),
        )
        for crd in crds
        if served_versions(crd.manifest)
    ]
    cluster = Cluster(context.connection.client, context.connection.discovery)
    return context.session.run(served_feeds(cluster, targets), quiet=True)


@dataclass(kw_only=True)
class ApplyChartsCrds(ApplyCrds):
    crds: ChartCrds

    def given(self, context: Context) -> list[Given]:
        reader = context.reader()
        record = reader.record

        def read_deployed() -> str:
            earlier = reader.records.deployed_before(record.revision) if record else 0
            deployed = reader.records.open(earlier) if earlier else None
            return deployed.chart_version if deployed else ""

        release = Origin()
        if record and record.status == "pending-install":
            release = Origin(is_first_install=True)
        elif record:
            before = context.session.fetch(reader.records.subject(None), read_deployed)
            release = Origin(goes_back=age.compare(before, record.chart_version) > 0)
        return [
            Given(
                self.crds.manifest(name, context.connection) or {},
                release._replace(chart=text(source, "chart"), version=text(source, "version")),
            )
            for name, source in self.crds.listed.items()
        ]
