"""What a controller has put in a status by mistake does not reach the output."""

import json

import pytest

from tests.unit.cases import build
from waiter.base.fields import masked
from waiter.helm.record import without_data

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
        ("host=db user=a password=pw sslmode=off", "host=db user=a password=*** sslmode=off"),
        ("host=db password='p w' x", "host=db password='***' x"),
        ("GET https://a/b?token=t0k&page=2", "GET https://a/b?token=***&page=2"),
        ("https://a/b?sv=1&sig=t0k and api_key=t0k", "https://a/b?sv=1&sig=*** and api_key=***"),
        ("clone https://ghp_t0k@example.com/a.git failed", "clone https://***@example.com/a.git failed"),
        ('sent {"client_secret": "t0k", "user": "a"}', 'sent {"client_secret": "***", "user": "a"}'),
        ("&Login{User:a Password:t0k}", "&Login{User:a Password:***}"),
        ("Authorization: Bearer eyJh.t0k.abc was refused", "Authorization: Bearer *** was refused"),
        ('secret "tls" not found; Basic authentication failed', 'secret "tls" not found; Basic authentication failed'),
        ("oci://registry:5000/app@sha256:abc", "oci://registry:5000/app@sha256:abc"),
        ("ssh://git@example.com:22/a", "ssh://git@example.com:22/a"),
        ("https://example.com:8443 said no to a@b.c", "https://example.com:8443 said no to a@b.c"),
    ],
)
def test_only_the_credential_is_masked(written, shown):
    assert masked(written) == shown


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ('cannot patch "a" with kind Secret: "" is invalid: patch: hunter2', 'cannot patch "a" with kind Secret ...'),
        ('Secret "a" is invalid: data: hunter2', 'Secret "a" is invalid ...'),
        ("apply failed for /v1, Kind=Secret): .data.a: got hunter2", "apply failed for /v1, Kind=Secret) ..."),
        ('Pod "a" is invalid: spec.a: Invalid value: "hunter2"', 'Pod "a" is invalid: spec.a: Invalid value ...'),
        ("cannot convert map[password:hunter2]", "cannot convert ..."),
        ('Upgrade "a" failed: context deadline exceeded', 'Upgrade "a" failed: context deadline exceeded'),
    ],
)
def test_helms_error_ends_before_the_data_that_it_quotes(error, shown):
    assert without_data(error) == shown
