"""An upgrade by a HelmChart of k3s or RKE2, whose controller is played: it runs Helm as a cluster-admin."""

import pytest

from tests.support.kinds import OPEN, Kind, absent

NEVER = {"timeout": "3s", "targets": [{"resource": "secrets", "name": "absent"}]}
LABEL = "--labels=helmcharts.helm.cattle.io/configHash=abc"


@pytest.fixture
def helm_charts(api):
    kind = Kind("HelmChart", "helm.cattle.io", schema=OPEN).install(api)
    yield kind
    absent(api, kind)


@pytest.mark.parametrize("labels_its_records", [False, True])
def test_no_failure_is_left_for_the_default_policy_to_uninstall(
    api, helm, namespace, chart, helm_charts, labels_its_records
):
    flags = [LABEL] * labels_its_records
    written = chart(NEVER | {"release": {"enabled": not labels_its_records}})
    made = api.create(helm_charts.object("app", api.namespace(), spec={"targetNamespace": namespace}))
    helm.deploy(written, "--no-hooks", *flags).ends(0)
    helm.deploy(written, *flags).ends(0, "NOT GATED", "failurePolicy: abort")
    api.patch(made, {"spec": {"failurePolicy": "abort"}})
    helm.deploy(written, *flags).ends(1, "absent")
