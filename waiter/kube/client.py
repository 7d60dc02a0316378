"""Single requests. Nothing here knows the deadline: callers run in threads that can be abandoned."""

import json
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

import urllib3
from kubernetes.client import ApiClient, ApiException

from waiter import __version__
from waiter.base.errors import InputError
from waiter.base.fields import Json, clip, integer, mapping, text
from waiter.kube.access import Access
from waiter.kube.errors import ApiError
from waiter.resources.grants import GET, Grant
from waiter.resources.types import Resource

JSON = "application/json"
FIRST_PATIENCE, MOST_PATIENCE = 3.0, 60.0


def as_kind(kind: str) -> str:
    """An Accept header for one of the server's other views of an object."""
    return f"{JSON};as={kind};v=v1;g=meta.k8s.io,{JSON}"


def path_of(resource: Resource, namespace: str = "", name: str = "") -> str:
    scope = ("namespaces", namespace) if namespace and resource.namespaced else ()
    parts = ("apis" if resource.group else "api", resource.group, resource.version, *scope, resource.plural, name)
    return "".join(f"/{quote(part, safe='')}" for part in parts if part)


class Client:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._lock = threading.Lock()
        self._api: Any = None
        self._built = 0.0
        self.clock_offset: float | None = None
        """The server's time minus the monotonic clock, or up to a second less."""
        self._patience: dict[str, float] = {}

    def waiting_for(self) -> str:
        if self._access.running_plugin:
            return f"the credential plugin {self._access.running_plugin}"
        return f"the API server at {_host(self._api)}" if self._api else "the API server"

    def drop_idle_connections(self) -> None:
        """When one connection has died silently, those in the pool probably have too."""
        if self._api:
            self._api.rest_client.pool_manager.clear()

    def request(
        self,
        path: str,
        query: Mapping[str, object] | None = None,
        *,
        accept: str = JSON,
        grant: Grant | None = None,
        body: Json | None = None,
        patience: float = FIRST_PATIENCE,
    ) -> Json:
        with self._open(path, query or {}, accept, grant, body, patience) as response:
            return _decode(response.read())

    def find(self, resource: Resource, namespace: str, name: str, *, accept: str = JSON) -> Json | None:
        """Get one object, or None if the API server itself says that there is none."""
        try:
            found = self.request(
                path_of(resource, namespace, name), accept=accept, grant=Grant(resource, GET, namespace, name)
            )
        except ApiError as error:
            if error.reason == "NotFound":
                return None
            raise
        if text(found, "metadata", "name") != name:
            raise ApiError("the answer is not the object that was asked for")
        return found | {"apiVersion": resource.api_version, "kind": resource.kind}

    def stream(
        self, path: str, query: Mapping[str, object], accept: str, grant: Grant, silence: float
    ) -> Iterator[Json | None]:
        """Yield None once the stream is open, then each of its lines. `silence` seconds with none is an error."""
        with self._open(path, query, accept, grant, None, FIRST_PATIENCE) as response:
            if socket := getattr(response.connection, "sock", None):
                socket.settimeout(silence)
            yield None
            unfinished: list[bytes] = []
            while chunk := response.read1(2**16):
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    if (line := b"".join((*unfinished, end))).strip():
                        yield _decode(line)
                    unfinished.clear()
                unfinished.append(rest)
            if any(unfinished):
                raise ApiError("the watch was cut in the middle of an event")

    @contextmanager
    def _open(
        self,
        path: str,
        query: Mapping[str, object],
        accept: str,
        grant: Grant | None,
        body: Json | None,
        patience: float,
    ) -> Iterator[Any]:
        # A silent connection is given up quickly, and a server that is merely slow gets longer each time.
        patience = max(patience, self._patience.get(path, 0.0))
        given = {key: value for key, value in query.items() if value}
        target = f"{path}?{urlencode(given, errors='replace')}" if given else path
        api, response, opened = self._connect(), None, False
        try:
            response = _send(api, target, accept, body, patience)
            if response.status == 401 and (renewed := self._connect(refused=api)) is not api:
                response.close()
                response = _send(renewed, target, accept, body, patience)
            with suppress(ValueError):
                self.clock_offset = (
                    parsedate_to_datetime(response.headers.get("Date", "")).timestamp() - time.monotonic()
                )
            if not 200 <= response.status < 300:
                raise _refusal(response, grant)
            opened = "watch" in given
            yield response
        except (ApiException, urllib3.exceptions.HTTPError, HTTPException, OSError) as error:
            self.drop_idle_connections()
            if isinstance(_root_of(error), TimeoutError) and not opened:
                self._patience[path] = min(patience * 2, MOST_PATIENCE)
            raise _unreachable(error, _host(api)) from None
        finally:
            if response is not None:
                response.close()  # a connection whose answer was read to the end is already back in the pool

    def _connect(self, refused: object = None) -> Any:
        """Build the transport at first use, and again once its credentials are refused, since they may have rotated."""
        with self._lock:
            if self._api is None or (self._api is refused and time.monotonic() - self._built > 1):
                self._api, self._built = _build(self._access.configure()), time.monotonic()
            return self._api


def _build(configuration: Any) -> Any:
    configuration.retries = False  # urllib3's own retries and sleeps know no deadline
    configuration.keep_alive = True
    configuration.connection_pool_maxsize = 64
    if (proxy := urlsplit(configuration.proxy or "")).username:
        login = unquote(f"{proxy.username}:{proxy.password or ''}")
        configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=login)
    try:
        api = ApiClient(configuration)
    except (urllib3.exceptions.HTTPError, ImportError):
        raise InputError("the proxy must be an http:// or https:// URL") from None
    api.user_agent = f"waiter/{__version__}"
    settings = api.rest_client.pool_manager.connection_pool_kw
    settings.update(ssl_context=_tls(configuration), ca_certs=None, cert_file=None, key_file=None)
    return api


def _tls(configuration: Any) -> ssl.SSLContext:
    """One context for all connections."""
    context = urllib3.util.create_urllib3_context(
        cert_reqs=ssl.CERT_REQUIRED if configuration.verify_ssl else ssl.CERT_NONE
    )
    # The CAs of older clusters lack the key identifiers that Python 3.13 demands. Chain and name are still checked.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    try:
        if configuration.ssl_ca_cert:
            context.load_verify_locations(configuration.ssl_ca_cert)
        else:
            context.load_default_certs()
        if configuration.cert_file:
            context.load_cert_chain(configuration.cert_file, configuration.key_file, password="")
    except OSError as error:
        raise InputError(f"the cluster's CA, or the client's certificate or key, cannot be loaded: {error}") from None
    return context


def _send(api: Any, target: str, accept: str, body: Json | None, patience: float) -> Any:
    method, url, headers, _, _ = api.param_serialize(
        "GET" if body is None else "POST", target, header_params={"Accept": accept}, auth_settings=["BearerToken"]
    )
    headers = {name: value.strip() for name, value in headers.items()}  # token files often end in a newline
    if not all(value.isascii() and value.isprintable() for value in headers.values()):
        raise InputError("the token holds a line break or another character that cannot be sent")
    if body is not None:
        headers["Content-Type"] = JSON
    return api.call_api(method, url, headers, body, _request_timeout=(min(patience, 6), patience)).response


def _decode(data: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(decoded := json.loads(data), dict):
            return decoded
    raise ApiError("the answer is not a JSON object; is a proxy or a load balancer answering for the API server?")


def error_from(status: Json, code: int) -> ApiError:
    message = f"the API server answered {code}: {clip(text(status, 'message'), 2000)}"
    return ApiError(message, status=code, reason=text(status, "reason"))


def _refusal(response: Any, grant: Grant | None) -> ApiError:
    status = {}
    with suppress(ApiError):
        status = mapping(_decode(response.read(2**20)))
    if status.get("kind") == "Status":
        error = error_from(status, response.status)
    else:
        error = ApiError(
            f"the server answered {response.status} {clip(response.reason or '', 80)}", status=response.status
        )
    error.retry_after = max(integer(response.headers.get("Retry-After")) or 0, 0)
    if response.status == 403:
        error.grant = grant
    if response.status == 401:
        error.advice = "the credentials are missing, wrong or expired"
    return error


def _root_of(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def _unreachable(error: BaseException, host: str) -> ApiError:
    root = _root_of(error)
    if isinstance(root, ssl.SSLCertVerificationError):
        untrusted = ApiError(f"the certificate of {host} is not trusted: {root.verify_message}", refused=True)
        untrusted.advice = "check the certificate authority and the server's name in the kubeconfig or service account"
        return untrusted
    through = " through the proxy" if isinstance(error, urllib3.exceptions.ProxyError) else ""
    said = "no answer in time" if isinstance(root, TimeoutError) else getattr(root, "strerror", None) or str(root)
    if isinstance(root, HTTPException | ValueError):  # their text can quote what was received
        said = f"the connection broke ({type(root).__name__})"
    return ApiError(f"cannot reach the API server at {host}{through}: {clip(said, 300)}")


def _host(api: Any) -> str:
    return str(urlsplit(api.configuration.host).netloc.rpartition("@")[2])
