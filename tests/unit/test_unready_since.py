"""Since when an object has been unready, which is what `preexisting` excuses it by."""

import math
from datetime import UTC, datetime

import pytest

from tests.unit.cases import build, verdict
from waiter.readiness.unready_since import unready_by


def at(second):
    return f"2026-01-01T00:00:0{second}Z"


@pytest.mark.parametrize(
    ("status", "more", "second"),
    [
        (None, {}, 2),
        ("conditions: Ready=False~4", {}, 7),
        ("conditions: Stalled=True~4", {"managedFields": []}, 64),  # its operator's clock may be slow
        ("conditions: Other=True", {}, None),  # Ready may have been taken away, which moves no time
        ("conditions: Ready=False", {}, 7),
        ("phase: Failed", {}, 7),
        ("conditions: Ready=False~1", {}, 7),  # copied from an older object, or by a wrong clock
        ("conditions: Ready=True~4", {}, None),
        ("conditions: Ready=False~4", {"deletionTimestamp": at(8)}, None),
        ("phase: Failed", {"managedFields": []}, None),
    ],
)
def test_it_goes_by_the_condition_or_the_last_write_of_the_status(status, more, second):
    writes = [{"fieldsV1": {"f:spec": {}}, "time": at(9)}, {"fieldsV1": {"f:status": {}}, "time": at(7)}]
    obj = build(status, **{"creationTimestamp": at(2), "managedFields": writes} | more)
    expected = math.inf if second is None else datetime(2026, 1, 1, tzinfo=UTC).timestamp() + second
    assert unready_by(obj, verdict(obj)) == expected
