import os
import socket
import subprocess
from functools import partial
from pathlib import Path

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually, unique
from tests.support.control_plane import free_ports
from tests.support.git import commit
from tests.support.helm import SNIPPET

HOME = "argocd"


class Argo:
    """The application controller, the repo server and Redis."""

    def __init__(self, api, folder, programs):
        self.api, self.folder, self._programs, self.processes = api, folder, programs, {}

    def __enter__(self):
        for name in ("application", "appproject"):
            self.api.create(yaml.safe_load((self._programs / f"{name}-crd.yaml").read_text()))
        eventually(partial(self.api.call, "GET", "/openapi/v3/apis/argoproj.io/v1alpha1"))
        self.api.namespace(HOME)
        metadata = {"namespace": HOME, "labels": {"app.kubernetes.io/part-of": "argocd"}}
        self.settings = self.api.create(
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata | {"name": "argocd-cm"}}
        )
        secret = {"metadata": metadata | {"name": "argocd-secret"}, "stringData": {"server.secretkey": unique("key")}}
        self.api.create({"apiVersion": "v1", "kind": "Secret"} | secret)
        anything = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]}
        anything["clusterResourceWhitelist"] = [{"group": "*", "kind": "*"}]
        project = {"metadata": {"name": "default", "namespace": HOME}, "spec": anything}
        self.api.create({"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject"} | project)
        redis, repo, *metrics = free_ports(4)
        self._start("redis", "redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", "")
        argocd = [self._programs / "argocd", f"--redis=127.0.0.1:{redis}"]
        where = ["--address=127.0.0.1", f"--port={repo}", "--metrics-address=127.0.0.1", f"--metrics-port={metrics[0]}"]
        self._start("argocd-repo-server", *argocd, *where, "--disable-tls", *self._without_mutual_tls())
        peers = [f"--repo-server=127.0.0.1:{repo}", "--repo-server-plaintext", "--commit-server=127.0.0.1:1"]
        self._start("argocd-application-controller", *argocd, *peers, f"--metrics-port={metrics[1]}")
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.kill()

    def _without_mutual_tls(self):
        """Argo CD 3.5 needs this flag beside --disable-tls, and 3.4 does not know it."""
        environment = {"ARGOCD_BINARY_NAME": "argocd-repo-server"}
        usage = subprocess.check_output([self._programs / "argocd", "--help"], env=environment, text=True)
        return ["--client-ca-path="] if "--client-ca-path" in usage else []

    def _start(self, name, *command):
        environment = {
            "ARGOCD_BINARY_NAME": name,
            "ARGOCD_FAKE_IN_CLUSTER": "true",
            "ARGOCD_GPG_ENABLED": "false",
            "ARGOCD_ASK_PASS_SOCK": str(self.folder / "ask.sock"),
            "KUBECONFIG": self.api.kubeconfig(HOME),
            "PATH": f"{Path(tools.tool('helm4')).parent}:{self._programs}:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
        }
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=log, stderr=log)

    def apply(self, chart, namespace, values=None):
        """The recipe's Application, for a chart that becomes a repository."""
        commit(chart)
        made = yaml.safe_load((SNIPPET / "examples/recipes/argo-application.yaml").read_text())
        made["metadata"]["name"] = unique("shop")
        made["spec"]["destination"]["namespace"] = namespace
        made["spec"]["source"] |= {"repoURL": chart.as_uri(), "path": "."}
        made["spec"]["source"]["helm"] = {"releaseName": "app", "valuesObject": values or {}}
        made["spec"]["syncPolicy"]["retry"]["backoff"] = {"duration": "1s", "factor": 1}
        return self.api.create(made)

    def push(self, application, chart):
        commit(chart)
        self.api.patch(application, {"metadata": {"annotations": {"argocd.argoproj.io/refresh": "hard"}}})

    def operation(self, application):
        return self.api.get(application).get("status", {}).get("operationState", {})

    def reaches(self, application, phase, chart=None):
        """With a chart, for its latest commit."""
        wanted = chart and (chart / ".git/refs/heads/main").read_text().strip()

        def is_there():
            found = self.operation(application)
            is_current = not wanted or found.get("syncResult", {}).get("revision") == wanted
            return found.get("phase") == phase and is_current and found

        return eventually(is_there, timeout=180)


@pytest.fixture(scope="session")
def running_argo(api, node, tmp_path_factory):
    programs = os.environ.get("PROGRAMS")
    assert programs, "name the folder that holds argocd and its CRDs: make test-argo PROGRAMS=FOLDER"
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], "the controller listens on every interface, so run this through make test-argo"
    with Argo(api, tmp_path_factory.mktemp("argo"), Path(programs).resolve()) as running:
        yield running


@pytest.fixture
def argo(running_argo):
    yield running_argo
    assert [name for name, process in running_argo.processes.items() if process.poll() is not None] == []
