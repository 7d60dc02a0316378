"""CRDs judged from discovery alone, which needs no permission."""

from collections.abc import Sequence
from dataclasses import replace

from waiter.engine.model import Reading, Sighting
from waiter.feeds.cluster import Cluster, subject_of
from waiter.feeds.objects import with_hint
from waiter.kube.errors import ApiError
from waiter.plan.model import Target
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.freshness import Judgement
from waiter.readiness.precedence import judge
from waiter.resources.types import CRD
from waiter.rules.verdict import State, Verdict


class ServedFeed:
    def __init__(self, cluster: Cluster, targets: Sequence[Target]) -> None:
        self._cluster, self._targets = cluster, targets
        self._may_read_crds = True
        self.subjects = [subject_of(target) for target in targets]

    def read(self, since: float) -> Reading:
        seen = []
        for index, target in enumerate(self._targets):
            judgement = self._judge(target, since)
            judgement = replace(judgement, verdict=with_hint(judgement.verdict, target.hint))
            seen.append(Sighting(index, self.subjects[index], judgement))
        return Reading(seen)

    def _judge(self, target: Target, since: float) -> Judgement:
        served = {each.version: each for each in self._cluster.discovery.served(target.name, since)}
        if not served:
            return self._ask_the_crd(target) or Judgement(self._cluster.not_served(target))
        unmet = target.needs.unmet(list(served), lambda version: self._cluster.discovery.schema(served[version], since))
        return Judgement(unmet or Verdict(State.READY, f"discovery serves it in {', '.join(served)}", "builtin"))

    def _ask_the_crd(self, target: Target) -> Judgement | None:
        """Where it may be read, the CRD says why it is not served."""
        try:
            found = self._cluster.client.find(CRD, "", target.name) if self._may_read_crds else None
        except ApiError as error:
            self._may_read_crds = error.status != 403
            return None
        judgement = judge(found, Criteria(), Traits()) if found else None
        return judgement if judgement and judgement.verdict.state is not State.READY else None
