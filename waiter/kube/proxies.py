"""Which proxy the environment names for a server, by the rules of Go's HTTP client, and so of kubectl."""

import ipaddress
import os
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import SplitResult


def choose_proxy(server: SplitResult, environment: Mapping[str, str] = os.environ) -> str | None:
    def variable(name: str) -> str:
        return environment.get(name.upper()) or environment.get(name, "")

    proxy = variable(f"{server.scheme}_proxy")
    host = server.hostname or ""
    port = str(server.port or (443 if server.scheme == "https" else 80))
    exemptions = ["localhost", "127.0.0.0/8", "::1", *variable("no_proxy").lower().split(",")]
    if not proxy or any(_is_exempt(host, port, each.strip()) for each in exemptions):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_exempt(host: str, port: str, entry: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False)
    name = entry.removesuffix(f":{port}").strip("[]")
    if name.startswith(("*.", ".")):  # only the subdomains
        return host.endswith(name.removeprefix("*"))
    return name in ("*", host) or (bool(name) and host.endswith(f".{name}"))
