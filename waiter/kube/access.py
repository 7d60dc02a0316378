"""Where the API server is and who we are to it: the pod's service account, or a kubeconfig."""

import base64
import ipaddress
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

import yaml
from kubernetes.client import Configuration
from kubernetes.config import ConfigException, incluster_config
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from waiter.base.errors import InputError
from waiter.base.fields import Json, text
from waiter.kube.plugin import run_plugin

_ACCOUNT = Path(incluster_config.SERVICE_TOKEN_FILENAME).parent


class Access(Protocol):
    namespace: str
    running_plugin: str

    def configure(self) -> Any:
        """Read the credentials afresh into a `kubernetes` Configuration."""


class NoClusterError(InputError):
    """Nothing says where a cluster is."""


def find_access(kubeconfig: str | None, context: str | None) -> Access:
    paths = kubeconfig or os.environ.get("KUBECONFIG")
    if not paths and not context and os.environ.get(incluster_config.SERVICE_HOST_ENV_NAME) and _ACCOUNT.is_dir():
        return _InCluster()
    paths = paths or "~/.kube/config"
    if not any(path and Path(path).expanduser().exists() for path in paths.split(os.pathsep)):
        raise NoClusterError(
            f"no cluster to talk to: there is no kubeconfig at {paths}, and no service account is in use"
        )
    return _Kubeconfig(paths, context)


class _InCluster:
    running_plugin = ""

    def __init__(self) -> None:
        self.namespace = "default"
        with suppress(OSError):
            self.namespace = (_ACCOUNT / "namespace").read_text().strip()

    def configure(self) -> Any:
        configuration = Configuration()
        with _explained("the pod's service account"):
            incluster_config.load_incluster_config(configuration)
        configuration.proxy = None  # a proxy injected for the internet cannot reach the cluster's own service address
        return configuration


class _Kubeconfig:
    def __init__(self, paths: str, context: str | None) -> None:
        self._paths, self._context = paths, context
        self._place = f"kubeconfig {paths}"
        self.running_plugin = ""
        with _explained(self._place):
            self._unused = self._merge()  # kept for the first connection, since a pipe can be read only once
            chosen = self._unused["contexts"].get_with_name(self._context)["context"].value
        self.namespace = text(chosen, "namespace") or "default"

    def _merge(self) -> Any:
        merger = KubeConfigMerger(self._paths)
        # kubectl takes the first file's current-context, and this package the last one's.
        current = (text(config, "current-context") for config in merger.config_files.values())
        self._context = self._context or next(filter(None, current), None)
        if not self._context:
            raise InputError(f"{self._place}: it has no current-context; choose one with --context")
        return merger.config

    def configure(self) -> Any:
        configuration = Configuration()
        with _explained(self._place):
            merged, self._unused = self._unused or self._merge(), None
            chosen = merged["contexts"].get_with_name(self._context)["context"].value
            cluster = merged["clusters"].get_with_name(chosen["cluster"])["cluster"].value
            entry = merged["users"].get_with_name(chosen.get("user"), safe=True)
            user = (entry.value.get("user") or {}) if entry else {}
            if plugin := user.pop("exec", None):
                user.update(self._ask(plugin, cluster, Path(entry.path).parent))
            _keep_in_memory(cluster, "certificate-authority")
            _keep_in_memory(user, "client-certificate")
            _keep_in_memory(user, "client-key")
            KubeConfigLoader(merged, self._context, config_base_path=None).load_and_set(configuration)
            server = urlsplit(cluster["server"])
            if server.scheme not in ("http", "https") or not server.hostname or server.port == 0:
                raise InputError(f"{self._place}: the server must be a URL, like https://example.com:6443")
        if "proxy-url" not in cluster and _is_loopback(server.hostname):
            configuration.proxy = None  # as in kubectl
        return configuration

    def _ask(self, plugin: Json, cluster: Json, folder: Path) -> Json:
        self.running_plugin = text(plugin, "command")
        try:
            given = run_plugin(plugin, cluster, folder)
        finally:
            self.running_plugin = ""
        inline = {"client-certificate-data": "clientCertificateData", "client-key-data": "clientKeyData"}
        user = {key: base64.b64encode(given[name].encode()).decode() for key, name in inline.items() if given.get(name)}
        return user | ({"token": given["token"]} if given.get("token") else {})


def _keep_in_memory(section: Json, key: str) -> None:
    """The package would write inline certificates and keys to a temporary folder, and the image has none."""
    if section.get(f"{key}-data") and hasattr(os, "memfd_create"):
        section[key] = _memory_file(base64.b64decode(section.pop(f"{key}-data")))


@cache
def _memory_file(content: bytes) -> str:
    descriptor = os.memfd_create("kubeconfig")
    os.write(descriptor, content)
    return f"/proc/self/fd/{descriptor}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def _explained(place: str) -> Iterator[None]:
    """The package's errors can quote whole entries of a kubeconfig, tokens included, so only their start is kept."""
    try:
        yield
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{place}: not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from None
    except (ConfigException, OSError) as error:
        raise InputError(f"{place}: {str(error).partition('{')[0]}") from None
    except KeyError as error:
        raise InputError(f"{place}: the key {error} is missing") from None
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"{place}: a value in it has the wrong shape or encoding") from None
