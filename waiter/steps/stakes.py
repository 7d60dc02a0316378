"""Finds out whether a failure of this hook would itself make the client delete what was there before."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from waiter.base.errors import InputError
from waiter.base.fields import Json, listing, text
from waiter.engine.model import End, Outcome
from waiter.helm.history import ReleaseHistory
from waiter.helm.record import Record, is_kept, outlives_an_uninstall
from waiter.kube.client import Client
from waiter.kube.errors import ApiError
from waiter.resources.builtin import CRD
from waiter.resources.marks import POLICY
from waiter.resources.types import is_crd
from waiter.steps.model import Context, Step
from waiter.targets.manifests import SUFFIXES, helms_objects

_K3S_LABEL = "helmcharts.helm.cattle.io/configHash"
_REINSTALLS = (
    "this is a HelmChart of k3s or RKE2, which answers a failed upgrade by uninstalling the whole release. "
    "To let the hook fail a release, set failurePolicy: abort on the HelmChart"
)


@dataclass
class CheckStakes(Step):
    failure_policy: str
    """That of the release's HelmChart, if the template could look that up."""
    is_before_apply: bool
    protects_data = True

    def take(self, context: Context) -> Outcome:
        reader = context.reader()
        history = reader.history
        is_an_upgrade = not history or history.current.status == "pending-upgrade"
        is_labelled = bool(history and _K3S_LABEL in history.current.labels)
        if is_an_upgrade and (self.failure_policy == "reinstall" or (is_labelled and not self.failure_policy)):
            context.at_stake = _REINSTALLS
        elif history and history.current.status in ("pending-install", "pending-upgrade"):
            look = partial(self._crds_at_stake, history, context.connection.client)
            if names := context.session.fetch(reader.records.subject(None), look):
                keep = shlex.join(["kubectl", "annotate", "crd", *names, f"{POLICY}=keep", "--overwrite"])
                context.at_stake = (
                    f"this revision adopts the existing CRD {listing(names, 5)}. After a failure, a rollback or an "
                    f"uninstall would delete it with all its objects. "
                    f"Add `{POLICY}: keep` to its template, and run: {keep}"
                )
        return Outcome(End.READY, [])

    def _crds_at_stake(self, history: ReleaseHistory, client: Client) -> list[str]:
        try:
            return [
                text(crd, "metadata", "name") for crd in _adopted(history) if not self._is_safe(crd, history, client)
            ]
        except InputError:  # the guard says what is wrong with the records
            return []
        except ApiError as error:
            if not error.is_forbidden:
                raise
            return []

    def _is_safe(self, crd: Json, history: ReleaseHistory, client: Client) -> bool:
        if not (history.base and history.base.status == "deployed"):  # there is nothing to roll back to
            return outlives_an_uninstall(crd)
        if not self.is_before_apply and is_kept(crd):
            return True
        with suppress(ApiError):
            return is_kept(client.find(CRD, "", text(crd, "metadata", "name")) or {})
        return False


def _adopted(history: ReleaseHistory) -> Iterator[Json]:
    """The templated CRDs that were there before any revision of this attempt held them."""
    if not history.current.crds:
        return
    deployed = history.base if history.base and history.base.status == "deployed" else None
    new = {
        name: json.loads(crd) for name, crd in history.current.crds.items() if not deployed or name not in deployed.crds
    }
    for record in (*history.since_deployed(), history.current) if new else ():
        # A record that is gone may have created any of them. Then only what was known before it counts.
        served = record.kinds_served_before if record else None
        for name in [each for each in new if not record or each in record.crds]:
            crd = new.pop(name)
            if _kind(crd) in (_kinds_known_to(deployed) if served is None else served):
                yield crd


def _kinds_known_to(deployed: Record | None) -> set[str]:
    if not deployed:
        return set()
    files = (
        data for name, data in deployed.chart_files("files") if name.startswith("crds/") and name.endswith(SUFFIXES)
    )
    in_crds = {_kind(obj) for data in files for obj in helms_objects(data) if is_crd(obj)}
    return in_crds | (deployed.kinds_served_before or set())


def _kind(crd: Json) -> str:
    return f"{text(crd, 'spec', 'names', 'kind')}.{text(crd, 'spec', 'group')}"
