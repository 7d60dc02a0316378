"""What each kind's status can hold. A schema can take megabytes, so it is fetched once, and only its gist is kept."""

import time
from collections import Counter
from collections.abc import Collection

from waiter.kube.discovery import Discovery
from waiter.kube.errors import ApiError
from waiter.kube.sharing import Shared
from waiter.readiness.shape import Shape
from waiter.resources.model import Resource

KEPT_FOR = 60.0
ASKED_AGAIN_AFTER = 0.5
HELD_FOR = 3.0
"""How long nothing is judged without its schema. The server looks for those of new CRDs once a second."""
PATIENCE = 15.0
"""How long a schema is looked for in all, since a busy server is late."""
_PAUSE = 0.1
MOST_FAULTS = 2


class Shapes:
    def __init__(self, discovery: Discovery) -> None:
        self._discovery = discovery
        self._answers: Shared[dict[str, Shape]] = Shared()
        self._outdated: dict[str, float] = {}
        self._missing_since: dict[Resource, float] = {}
        self._faults: Counter[str] = Counter()

    def of(self, resource: Resource) -> tuple[Shape | None, bool]:
        """The shape, if it can be had, and whether that answer is final."""
        while True:
            asked = time.monotonic()  # a slow answer tells of the time when it was asked for
            shape, is_final = self._look(resource)
            if is_final or asked - self._missing_since[resource] > HELD_FOR:
                return shape, is_final
            time.sleep(_PAUSE)

    def of_each(self, resources: Collection[Resource]) -> dict[Resource, Shape]:
        """Those that can be had. All are asked for first, so that the holds of the missing ones overlap."""
        for resource in resources:
            self._look(resource)
        return {resource: shape for resource in resources if (shape := self.of(resource)[0])}

    def forget(self, resource: Resource) -> None:
        self._outdated[resource.api_version] = time.monotonic()

    def _look(self, resource: Resource) -> tuple[Shape | None, bool]:
        now = time.monotonic()
        if shape := self._as_of(resource, max(now - KEPT_FOR, self._outdated.get(resource.api_version, 0.0))):
            return shape, True
        if now - self._missing_since.setdefault(resource, now) > PATIENCE:
            return None, True
        shape = self._as_of(resource, now - ASKED_AGAIN_AFTER)
        return shape, shape is not None

    def _as_of(self, resource: Resource, since: float) -> Shape | None:
        return self._answers.get(resource.api_version, since, lambda: self._fetch(resource)).get(resource.kind)

    def _fetch(self, resource: Resource) -> dict[str, Shape]:
        try:
            return {
                kind: Shape.of(schema, kind)
                for kind, schema in self._discovery.schemas(resource.group, resource.version).items()
            }
        except ApiError as error:
            # A passing fault must not let an object by that the schema would hold, nor a lasting one fail them all.
            self._faults[resource.api_version] += 1
            if error.status != 403 and self._faults[resource.api_version] <= MOST_FAULTS:
                raise
            self._missing_since[resource] = -PATIENCE
            return {}
