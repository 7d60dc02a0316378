"""Before anything is applied: whether the chart's crds/ are served, and have what the release needs."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from waiter.base.fields import Json
from waiter.base.timing import INSTALLED_CRD_GRACE, OUTDATED_CRD_GRACE
from waiter.engine.model import End, Outcome
from waiter.feeds.cluster import Cluster
from waiter.feeds.served import Patience, served_feeds
from waiter.helm.own_hook import Runner
from waiter.helm.record import Record
from waiter.helm.release import APPLY_CRDS
from waiter.readiness.crd import Needs, served_versions
from waiter.readiness.criteria import Criteria
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.types import defined_by, group_of
from waiter.rules.checks import Goal
from waiter.steps.chart_crds import ChartCrds
from waiter.steps.model import Context, Step
from waiter.targets.model import CRD_TYPE, Target

_CURE = (
    "an upgrade leaves the chart's crds/ as they are. Set waiter.crds.apply to true, "
    f"or list those that you do not need in waiter.crds.exclude, or run: {APPLY_CRDS}"
)
_LEFT_ALONE = "a CRD that may be newer than the chart's is not replaced, so the release must do without what that lacks"


@dataclass
class ServedCrds(Step):
    crds: ChartCrds
    compare: bool | None
    """None fails only on what the release uses."""
    timeout: float
    report_only: bool = False
    are_applied: bool = False
    """Then a CRD that differs was left alone as newer, and only what the release uses of it matters."""

    def take(self, context: Context) -> Outcome:
        if context.hook.runner is Runner.ARGO_CD:
            context.reporter.log.info("Argo CD applies crds/ itself, after this hook, so there is nothing to wait for")
            return Outcome(End.READY, [])
        connection = context.connection
        record = context.reader().record if context.revision else None
        in_use = _by_kind(record) if record and self.compare is None else {}
        targets = list(filter(None, (self._target(name, in_use, context) for name in self.crds.listed)))
        cluster = Cluster(connection.client, connection.discovery)
        outcome = context.session.run(served_feeds(cluster, targets, self._patience(record)), quiet=True)
        # The cure is the same for all of them, and a guess at a misspelling is none.
        lines = [line._replace(verdict=replace(line.verdict, hint="")) for line in outcome.lines]
        if self.are_applied:
            lines = [line._replace(verdict=replace(line.verdict, warning="")) for line in lines]
            return outcome._replace(lines=lines, notes=() if outcome.end is End.READY else (_LEFT_ALONE,))
        is_outdated = any(line.verdict.warning for line in lines)
        return outcome._replace(lines=lines, notes=(_CURE,) if outcome.end is not End.READY or is_outdated else ())

    def _target(self, name: str, in_use: dict[tuple[str, str], list[Json]], context: Context) -> Target | None:
        needs = Needs()
        manifest = self.crds.manifest(name, context.connection)
        if manifest and not served_versions(manifest):
            return None
        if manifest and self.compare is not False:
            kind = defined_by(manifest)[0][0]
            needs = replace(
                Needs.like(manifest, only_warns=self.compare is None),
                versions=(),
                in_use=in_use.get((kind.group, kind.kind), ()),
            )
        return Target(CRD_TYPE, name, criteria=Criteria(Goal.parse(["served"]), needs=needs))

    def _patience(self, record: Record | None) -> Patience:
        if record and record.status == "pending-upgrade":
            return Patience(missing=OUTDATED_CRD_GRACE, outdated=OUTDATED_CRD_GRACE)
        return Patience(missing=math.inf, outdated=INSTALLED_CRD_GRACE)


def _by_kind(record: Record) -> dict[tuple[str, str], list[Json]]:
    found = defaultdict(list)
    for obj in (*(each for each in record.objects() if _is_custom(each)), *filter(_is_custom, record.hook_objects())):
        found[group_of(obj), obj["kind"]].append(obj)
    return found


def _is_custom(obj: Json) -> bool:
    return group_of(obj) not in BUILT_IN_GROUPS
