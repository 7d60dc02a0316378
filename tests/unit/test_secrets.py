"""What a controller has put in a status by mistake does not reach the output."""

import json

import pytest

from tests.unit.cases import build
from waiter.base.fields import masked

LEAKY = [
    ({"adminPassword": "hunter2", "mood": "fine"}, "adminPassword, mood"),
    ({"login": {"password": "hunter2"}, "phase": "Cruise"}, "status.phase is Cruise"),
    (["hunter2"], "not a mapping"),
    ({"error": {"request": {"token": "hunter2"}}}, "request"),
    ({"errors": [{"message": "refused", "token": "hunter2"}, {"token": "hunter2"}]}, "refused"),
    ({"failedMembers": [{"name": "db-0", "password": "hunter2"}]}, "db-0"),
    ({"phase": "Error", "message": "cannot reach postgres://app:hunter2@db/shop"}, "postgres://app:***@db/shop"),
    ({"phase": "Error", "message": "x" * 1975 + " postgres://a:hunter2" + "2" * 30 + "@db"}, "xxx"),
    ({"conditions": [{"type": "Ready", "status": "False", "message": "amqp://a:hunter2@mq"}]}, "amqp://a:***@mq"),
    ({"conditions": [{"type": "Ready", "status": "True", "message": "amqp://a:hunter2@mq"}]}, "amqp://a:***@mq"),
]


@pytest.mark.parametrize("output", ["text", "json", "markdown"])
def test_neither_an_unknown_value_nor_a_password_is_quoted(waiter, output):
    objects = [build(status, name=f"case-{index}") for index, (status, _) in enumerate(LEAKY)]
    done = waiter("check", "-f", "-", "-o", output, stdin=json.dumps(objects)).ends(1, *(said for _, said in LEAKY))
    assert "hunte" not in done.out + done.err


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("redis://:pw@cache:6379/0", "redis://:***@cache:6379/0"),
        (
            "mongodb+srv://me@corp:p@ss/w0rd@db/x and https://b:c@d",
            "mongodb+srv://me@corp:***@db/x and https://b:***@d",
        ),
        ("jdbc:mysql://db/x?user=a&Password=pw&ssl=true", "jdbc:mysql://db/x?user=a&Password=***&ssl=true"),
        ("dial root:pw@tcp(db:3306)/x", "dial root:***@tcp(db:3306)/x"),
        ("oci://registry:5000/app@sha256:abc", "oci://registry:5000/app@sha256:abc"),
        ("ssh://git@example.com:22/a", "ssh://git@example.com:22/a"),
        ("https://example.com:8443 said no to a@b.c", "https://example.com:8443 said no to a@b.c"),
    ],
)
def test_only_the_password_of_an_address_is_masked(written, shown):
    assert masked(written) == shown
