"""What the chart renders for a program that embeds Helm. `make test-flux` runs the same under the real Flux."""

import pytest

LOG = "helm.sh/hook-output-log-policy"
EVERY_STAGE = {
    "targets": [{"resource": "widgets.example.com", "name": "a"}],
    "prerequisites": [{"crd": "widgets.example.com"}],
}
AS_EMBEDDED = """
{{- $capabilities := dict "HelmVersion" (dict "GitCommit" "") "APIVersions" .Capabilities.APIVersions }}
{{ include "waiter.hook" (set (merge dict .) "Capabilities" $capabilities) }}
"""


@pytest.fixture
def jobs(offline_helm, chart):
    def render(values, *, embedded):
        written = chart(EVERY_STAGE | values)
        if embedded:
            (written / "templates/waiter.yaml").write_text(AS_EMBEDDED)
        found = [obj for obj in offline_helm.render(written) if obj["kind"] == "Job"]
        return {job["metadata"]["labels"]["app.kubernetes.io/component"]: job for job in found}

    return render


@pytest.mark.parametrize("values", [{}, {"reportOnly": True}, {"report": {"log": "always"}}])
def test_an_embedded_helm_is_never_asked_for_the_log(jobs, values):
    assert [LOG in job["metadata"]["annotations"] for job in jobs(values, embedded=True).values()] == [False] * 3


@pytest.mark.parametrize(
    ("values", "policy"),
    [
        ({}, "hook-succeeded,hook-failed"),
        ({"report": {"log": "failure"}}, "hook-failed"),
        ({"reportOnly": True}, "hook-succeeded,hook-failed"),
        ({"report": {"log": "never"}, "reportOnly": True}, None),
    ],
)
def test_helms_own_command_is_asked_as_the_values_say(jobs, values, policy):
    assert jobs(values, embedded=False)["targets"]["metadata"]["annotations"].get(LOG) == policy


@pytest.mark.parametrize(("given", "rendered"), [(0, 300), (299, 300), (600, 600)])
def test_the_ttl_cannot_hide_a_failure(jobs, given, rendered):
    values = {"ttlSecondsAfterFinished": given}
    assert {job["spec"]["ttlSecondsAfterFinished"] for job in jobs(values, embedded=False).values()} == {rendered}
    assert not any("ttlSecondsAfterFinished" in job["spec"] for job in jobs(values, embedded=True).values())
