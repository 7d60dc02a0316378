"""The proxy is the one that kubectl would use."""

from urllib.parse import urlsplit

import pytest

from waiter.kube.proxies import choose_proxy

PROXY = "http://proxy:3128"


@pytest.mark.parametrize(
    ("environment", "chosen"),
    [
        ({"HTTPS_PROXY": "proxy:3128"}, PROXY),
        ({"HTTPS_PROXY": PROXY, "https_proxy": "http://another"}, PROXY),
        ({"https_proxy": PROXY}, PROXY),
        ({"ALL_PROXY": PROXY, "HTTP_PROXY": PROXY}, None),
    ],
)
def test_the_variables(environment, chosen):
    assert choose_proxy(urlsplit("https://api.corp"), environment) == chosen


@pytest.mark.parametrize(
    ("server", "exempting", "others"),
    [
        ("api.corp", "*.corp .corp corp * API.corp:443", "orp .api.corp api.corp:6443 10.0.0.0/8"),
        ("10.1.2.3:6443", "10.0.0.0/8 10.1.2.3 10.1.2.3:6443", "10.1.2.4 192.168.0.0/16"),
        ("[fd00::1]:6443", "fd00::/8 fd00::1 [fd00::1]:6443", "fd00::2"),
    ],
)
def test_no_proxy(server, exempting, others):
    for entries, chosen in ((exempting, None), (others, PROXY)):
        for entry in entries.split():
            environment = {"HTTPS_PROXY": PROXY, "NO_PROXY": f"a.example.com, {entry},"}
            assert choose_proxy(urlsplit(f"https://{server}"), environment) == chosen, entry
