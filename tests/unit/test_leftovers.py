"""What a failed upgrade has left live."""

import pytest

from waiter.helm.leftovers import find_leftovers


def containers(**more):
    return {"containers": [{"name": "app", "image": "a"} | more]}


@pytest.mark.parametrize(
    ("version", "deployed", "failed", "wanted", "live", "found"),
    [
        ("a.io/v1", {"a": 1}, {"a": 2}, {"a": 1}, {"a": 2, "b": 3}, ["spec.a"]),
        ("a.io/v1", {"a": 1}, {"a": 1, "b": {"c": 2}}, {"a": 1}, {"a": 1, "b": {"c": 2}}, ["spec.b.c"]),
        ("a.io/v1", {"a": 1, "b": 2}, {"a": 1}, {"a": 1, "b": 2}, {"a": 1}, ["spec.b"]),
        ("a.io/v1", {"a": [1]}, {"a": [1, 2]}, {"a": [1]}, {"a": [1, 2]}, ["spec.a"]),
        ("a.io/v1", {"a": 1}, {"a": 2}, {"a": 1}, {"a": 1}, []),
        ("a.io/v1", {"a": 1}, {"a": 2}, {"a": 1}, {"a": 7}, []),  # a webhook or an autoscaler has set it
        ("a.io/v1", {"a": 1}, {"a": 2}, {"a": 2}, {"a": 2}, []),
        ("apps/v1", {"replicas": 1}, {"replicas": 2}, {"replicas": 1}, {"replicas": 2}, []),
        (
            "apps/v1",
            containers(),
            containers(args=["x"]),
            containers(),
            containers(args=["x"], tty=False),
            ["spec.containers.app.args"],
        ),
    ],
)
def test_only_a_field_with_the_failed_revisions_value_counts(version, deployed, failed, wanted, live, found):
    versions = ({"apiVersion": version, "kind": "A", "spec": each} for each in (deployed, failed, wanted, live))
    assert find_leftovers(*versions) == found
