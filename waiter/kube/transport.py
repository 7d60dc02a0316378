"""Connections to the API server, with its credentials."""

import socket
import ssl
from typing import Any
from urllib.parse import unquote, urlsplit

import urllib3

from waiter import __version__
from waiter.base.errors import InputError
from waiter.base.timing import CONNECT_PATIENCE
from waiter.kube.connection import Connection

MOST_IDLE_CONNECTIONS = 32
_SOCKET_OPTIONS = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1), (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)]


class Transport:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.host = urlsplit(connection.server).netloc.rpartition("@")[2]
        self._headers = urllib3.HTTPHeaderDict({"User-Agent": f"waiter/{__version__}"})
        for name, written in connection.headers:
            value = written.strip()  # token files often end in a newline
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"the {name} header would hold a line break or another character that cannot be sent")
            self._headers.add(name, value)
        # urllib3's own retries and sleeps know no deadline.
        settings: dict[str, Any] = {
            "retries": False,
            "maxsize": MOST_IDLE_CONNECTIONS,
            "socket_options": _SOCKET_OPTIONS,
        }
        settings |= {"ssl_context": _tls(connection), "server_hostname": connection.server_name or None}
        settings["cert_reqs"] = settings["ssl_context"].verify_mode
        # A watch keeps its connection. If it took those of the reads, the last read would have to open a new one.
        self._for_reads, self._for_watches = _pool(connection.proxy, settings), _pool(connection.proxy, settings)

    def drop_idle_connections(self) -> None:
        self._for_reads.clear()
        self._for_watches.clear()

    def send(
        self, method: str, target: str, headers: dict[str, str], body: str | None, patience: float, *, is_watch: bool
    ) -> Any:
        pool = self._for_watches if is_watch else self._for_reads
        return pool.urlopen(
            method,
            self.connection.server + target,
            redirect=False,
            headers=self._headers | headers,
            body=body,
            timeout=urllib3.Timeout(connect=min(patience, CONNECT_PATIENCE), read=patience),
            preload_content=False,
        )


def _pool(proxy: str | None, settings: dict[str, Any]) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager(**settings)
    try:
        url = urlsplit(proxy)
        if url.scheme.startswith("socks"):
            raise InputError(f"a {url.scheme}:// proxy is not supported: use an http:// or https:// one, or a tunnel")
        login = unquote(f"{url.username}:{url.password or ''}") if url.username else None
        return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login), **settings)
    except (urllib3.exceptions.HTTPError, ValueError):
        raise InputError("the proxy must be an http:// or https:// URL") from None


def _tls(connection: Connection) -> ssl.SSLContext:
    """One context for all connections."""
    context = urllib3.util.create_urllib3_context(cert_reqs=ssl.CERT_REQUIRED if connection.verify else ssl.CERT_NONE)
    # The CAs of older clusters lack the key identifiers that Python 3.13 demands. Chain and name are still checked.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    try:
        if connection.authority:
            context.load_verify_locations(connection.authority)
        else:
            context.load_default_certs()
        if connection.certificate:
            context.load_cert_chain(connection.certificate, connection.key, password="")
    except OSError as error:
        raise InputError(f"the cluster's CA, or the client's certificate or key, cannot be loaded: {error}") from None
    return context
