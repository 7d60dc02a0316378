"""The choice between the pod's service account and a kubeconfig."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from waiter.base.errors import InputError
from waiter.kube.connection import Access, Connection
from waiter.kube.errors import NoClusterError

_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_GONE = (
    "the pod's token is refused. If Helm's own timeout ran out first, Helm has deleted this hook's service account: "
    "make Helm's --timeout longer than the waiter's"
)


def service_account(kubeconfig: str | None, context: str | None) -> Access | None:
    """The pod's own, unless a kubeconfig is asked for."""
    asks_for_another = kubeconfig or context or os.environ.get("KUBECONFIG")
    is_in_a_pod = os.environ.get("KUBERNETES_SERVICE_HOST") and _ACCOUNT.is_dir()
    return _InCluster() if is_in_a_pod and not asks_for_another else None


def kubeconfig_reader(kubeconfig: str | None, context: str | None) -> Callable[[], Access]:
    """What it returns can block, since a kubeconfig may be a pipe."""
    paths = kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config"
    files = [Path(path).expanduser() for path in paths.split(os.pathsep) if path]
    if not (present := [file for file in files if file.exists()]):
        raise NoClusterError(
            f"no cluster to talk to: there is no kubeconfig at {paths}, and no service account is in use"
        )
    from waiter.kube.kubeconfig import Kubeconfig  # its imports would take most of a pod's start

    return partial(Kubeconfig, present, context, f"kubeconfig {paths}")


class _InCluster:
    """It uses no proxy: one that is injected for the internet cannot reach the cluster's own service address."""

    running_plugin = ""

    def __init__(self) -> None:
        self.namespace = "default"
        with suppress(OSError):
            self.namespace = (_ACCOUNT / "namespace").read_text().strip()

    def connection(self) -> Connection:
        host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ.get("KUBERNETES_SERVICE_PORT") or "443"
        try:
            token = (_ACCOUNT / "token").read_text(errors="replace")
        except OSError as error:
            raise InputError(f"the pod's service account: its token cannot be read: {error.strerror}") from None
        return Connection(
            f"https://{f'[{host}]' if ':' in host else host}:{port}",
            (("Authorization", f"Bearer {token}"),),
            str(_ACCOUNT / "ca.crt"),
            if_unauthorized=_GONE,
        )
