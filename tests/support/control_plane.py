"""etcd, kube-apiserver and kube-controller-manager, on loopback."""

import json
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from ipaddress import ip_network
from pathlib import Path

import urllib3

from tests.support import tools
from tests.support.api import Api, eventually
from tests.support.certificates import Authority

# Not the node lifecycle controller, which would evict pods from a node that sends no heartbeats.
CONTROLLERS = (
    "job,garbagecollector,serviceaccount,ttl-after-finished,resourcequota,deployment,replicaset,statefulset,"
    "endpoint,horizontalpodautoscaling"
)


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class ControlPlane:
    def __init__(self, version=tools.KUBERNETES, *, controllers=True, real_services=None):
        """`real_services` is the range of Service addresses, for a cluster that is to get a real node."""
        self._real_services = real_services
        self.version, self._controllers, self._processes = version, controllers, {}
        self.folder = Path(tempfile.mkdtemp(prefix="waiter-cluster-"))

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in reversed(list(self._processes)):
            self.kill(name)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _start(self):
        etcd, apiserver = tools.tool("etcd"), tools.server("kube-apiserver", self.version)
        authority, token = Authority(self.folder), secrets.token_hex()
        certificate, key = authority.issue(
            "server", addresses=[str(ip_network(self._real_services)[1])] if self._real_services else []
        )
        client_certificate, client_key = authority.issue("client", "CN=admin,O=system:masters")
        port, client, peer = free_ports(3)
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        (self.folder / "settings.json").write_text(json.dumps({"port": port, "token": token}))
        self.api = Api(self.folder)
        store, peers = f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
        self._run(
            "etcd",
            f"{etcd} --data-dir={self.folder}/etcd --listen-client-urls={store} --advertise-client-urls={store}",
            f"--listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}",
            "--unsafe-no-fsync",
        )
        self._apiserver = (
            f"{apiserver} --etcd-servers={store} --secure-port={port} --bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none",
            f"--service-cluster-ip-range={self._real_services or '127.77.0.0/16'}",
            f"--tls-cert-file={certificate} --tls-private-key-file={key} --client-ca-file={authority.path}",
            f"--token-auth-file={self.folder}/tokens.csv --authorization-mode=RBAC",
            f"--service-account-key-file={key} --service-account-signing-key-file={key}",
            "--service-account-issuer=https://localhost",
            f"--kubelet-preferred-address-types={'Hostname' if self._real_services else 'InternalIP'}",
            f"--kubelet-client-certificate={client_certificate} --kubelet-client-key={client_key}",
        )
        self.start_apiserver()
        if self._controllers:
            publisher = ",root-ca-cert-publisher" if self._real_services else ""
            self._run(
                "controllers",
                f"{tools.server('kube-controller-manager', self.version)} --kubeconfig={self.api.kubeconfig()}",
                f"--secure-port=0 --leader-elect=false --controllers={CONTROLLERS}{publisher}",
                f"--root-ca-file={authority.path}",
                "--kube-api-qps=200 --kube-api-burst=400",
            )

    def start_apiserver(self):
        def is_ready():
            for name, process in self._processes.items():
                assert process.poll() is None, f"{name} ended: {(self.folder / f'{name}.log').read_text()[-2000:]}"
            with suppress(urllib3.exceptions.HTTPError):
                return all(
                    self.api.send("GET", path, retries=False).status == 200
                    for path in ("/readyz", "/api/v1/namespaces/default")
                )

        self._run("apiserver", *self._apiserver)
        eventually(is_ready, timeout=120)

    def kill(self, name):
        process = self._processes.pop(name)
        process.kill()
        process.wait()

    def _run(self, name, *lines):
        with (self.folder / f"{name}.log").open("a") as log:
            command = " ".join(lines).replace(" --", "\0--").split("\0")
            self._processes[name] = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder)
