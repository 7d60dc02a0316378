"""CRDs judged from discovery alone, which needs no permission."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from waiter.base.fields import Json, text
from waiter.engine.model import Feed, Reading, Sighting
from waiter.feeds.cluster import Cluster, subject_of, with_hint
from waiter.kube.collection import Collection, View
from waiter.kube.errors import ApiError
from waiter.kube.sharing import Shared
from waiter.plan.model import Target
from waiter.readiness.criteria import Criteria, Traits
from waiter.readiness.precedence import judge
from waiter.resources.builtin import CRD
from waiter.resources.grants import LIST
from waiter.rules.verdict import Rule, State, Verdict
from waiter.schemas.plain import plain

FEW = 10


def served_feeds(cluster: Cluster, targets: Sequence[Target]) -> list[Feed]:
    """One for each group, so that the requests for many groups are made side by side."""
    by_group = defaultdict(list)
    for target in targets:
        by_group[target.name.partition(".")[2], target.criteria.optional].append(target)
    definitions = _Definitions(cluster, is_for_many=len(targets) > FEW)
    return [_ServedFeed(cluster, group, definitions) for group in by_group.values()]


class _Definitions:
    """Where it may be read, a CRD says why it is not served."""

    def __init__(self, cluster: Cluster, *, is_for_many: bool) -> None:
        self._client, self._is_for_many, self._may_read = cluster.client, is_for_many, True
        self._names: Shared[set[str]] = Shared()

    def complaint(self, name: str, since: float) -> Verdict | None:
        try:
            if not self._may_read or (self._is_for_many and name not in self._names.get("", since, self._list)):
                return None
            found = self._client.find(CRD, "", name)
        except ApiError as error:
            self._may_read = error.status != 403
            return None
        verdict = judge(found, Criteria(), Traits()) if found else None
        return verdict if verdict and verdict.state is not State.READY else None

    def _list(self) -> set[str]:
        listed = Collection(self._client, CRD, view=View.METADATA, verbs=LIST).list()
        return {text(item.obj, "metadata", "name") for item in listed}


class _ServedFeed(Feed):
    def __init__(self, cluster: Cluster, targets: Sequence[Target], definitions: _Definitions) -> None:
        self._cluster, self._targets, self._definitions = cluster, targets, definitions
        self.subjects = [subject_of(target) for target in targets]
        self.optional = targets[0].criteria.optional

    def read(self, since: float) -> Reading:
        @cache
        def schemas(version: str) -> dict[str, Json]:
            published = self._cluster.discovery.schemas(self._targets[0].name.partition(".")[2], version)
            try:
                return {kind: plain(schema) for kind, schema in published}
            except ApiError as error:
                if error.status != 403 or not all(each.criteria.needs.only_warns for each in self._targets):
                    raise
                return {}

        verdicts = (with_hint(self._judge(target, schemas, since), target) for target in self._targets)
        return Reading([Sighting(self.subjects[index], verdict, index) for index, verdict in enumerate(verdicts)])

    def _judge(self, target: Target, schemas: Callable[[str], dict[str, Json]], since: float) -> Verdict:
        kinds = {each.version: each.kind for each in self._cluster.discovery.served(target.name, since)}
        if not kinds:
            return self._definitions.complaint(target.name, since) or self._cluster.not_served(target)
        ready = Verdict(State.READY, f"discovery serves it in {', '.join(kinds)}", Rule.BUILTIN)
        return target.criteria.needs.applied_to(
            ready, list(kinds), lambda version: schemas(version).get(kinds[version])
        )
