"""CRDs judged from discovery alone, which needs no permission."""

from collections.abc import Sequence

from waiter.engine.model import Reading, Sighting
from waiter.feeds.cluster import Cluster, subject_of
from waiter.feeds.objects import with_hint
from waiter.kube.errors import ApiError
from waiter.plan.model import Target
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.precedence import judge
from waiter.resources.types import CRD
from waiter.rules.verdict import Rule, State, Verdict


class ServedFeed:
    def __init__(self, cluster: Cluster, targets: Sequence[Target]) -> None:
        self._cluster, self._targets = cluster, targets
        self._may_read_crds = True
        self.subjects = [subject_of(target) for target in targets]

    def read(self, since: float) -> Reading:
        verdicts = (with_hint(self._judge(target, since), target.hint) for target in self._targets)
        return Reading([Sighting(self.subjects[index], verdict, index) for index, verdict in enumerate(verdicts)])

    def _judge(self, target: Target, since: float) -> Verdict:
        served = {each.version: each for each in self._cluster.discovery.served(target.name, since)}
        if not served:
            return self._ask_the_crd(target) or self._cluster.not_served(target)
        ready = Verdict(State.READY, f"discovery serves it in {', '.join(served)}", Rule.BUILTIN)
        discovery = self._cluster.discovery
        return target.criteria.needs.applied_to(
            ready, list(served), lambda version: discovery.schemas(served[version]).get(served[version].kind)
        )

    def _ask_the_crd(self, target: Target) -> Verdict | None:
        """Where it may be read, the CRD says why it is not served."""
        try:
            found = self._cluster.client.find(CRD, "", target.name) if self._may_read_crds else None
        except ApiError as error:
            self._may_read_crds = error.status != 403
            return None
        verdict = judge(found, Criteria(), Traits()) if found else None
        return verdict if verdict and verdict.state is not State.READY else None
