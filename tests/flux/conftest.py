import hashlib
import os
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import yaml

from tests.support import tools
from tests.support.api import eventually, unique
from tests.support.control_plane import free_ports
from tests.support.helm import SNIPPET, Helm, install_flux_crds
from tests.support.process import Process


class Flux:
    """The two controllers, and a folder of charts that is served as a HelmRepository."""

    def __init__(self, api, folder, programs):
        self.api, self.folder, self._programs, self.controllers = api, folder, programs, {}
        self.charts, self._entries = folder / "charts", {}
        self.charts.mkdir()

    def __enter__(self):
        install_flux_crds(self.api)
        for version in ("helm.toolkit.fluxcd.io/v2", "source.toolkit.fluxcd.io/v1"):  # or a controller exits at once
            eventually(partial(self.api.call, "GET", f"/openapi/v3/apis/{version}"))
        quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(quiet, directory=self.charts))
        Thread(target=self._server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        (self.folder / "storage").mkdir()
        storage = f"127.0.0.1:{free_ports(1)[0]}"
        where = [f"--storage-path={self.folder}/storage", f"--storage-addr={storage}", f"--storage-adv-addr={storage}"]
        self._start("source-controller", *where)
        self._start("helm-controller", "--requeue-dependency=1s")
        return self

    def __exit__(self, *_):
        for process in self.controllers.values():
            process.kill()
        self._server.shutdown()

    def _start(self, name, *flags):
        environment = {"KUBECONFIG": self.api.kubeconfig(), "RUNTIME_NAMESPACE": "default", "HOME": str(self.folder)}
        command = [self._programs / name, "--metrics-addr=0", "--health-addr=0", *flags]
        with (self.folder / f"{name}.log").open("w") as log:
            self.controllers[name] = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def publish(self, chart, namespace):
        """Return the `spec.chart` of a HelmRelease in that namespace."""
        name = unique("chart")
        folder = self.charts / name
        Helm("helm4", self.folder)("package", chart, "-d", folder).ends(0)
        (package,) = folder.iterdir()
        entry = yaml.safe_load((chart / "Chart.yaml").read_text())
        entry |= {"urls": [package.name], "digest": hashlib.sha256(package.read_bytes()).hexdigest()}
        (folder / "index.yaml").write_text(yaml.safe_dump({"apiVersion": "v1", "entries": {entry["name"]: [entry]}}))
        source = {"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "HelmRepository"}
        spec = {"interval": "1h", "url": f"{self.url}/{name}"}
        self.api.create(source | {"metadata": {"name": name, "namespace": namespace}, "spec": spec})
        return {"spec": {"chart": entry["name"], "sourceRef": {"kind": "HelmRepository", "name": name}}}

    def condition(self, release, name):
        """An empty one, unless it is of the current generation."""
        live = self.api.get(release)
        for each in live.get("status", {}).get("conditions", []):
            if each["type"] == name and each.get("observedGeneration") == live["metadata"]["generation"]:
                return each
        return {}

    def reaches(self, release, reason, name="Released"):
        eventually(lambda: self.condition(release, name).get("reason") == reason, timeout=120)
        return self.condition(release, name)["message"]

    def events(self, release):
        name, namespace = (release["metadata"][key] for key in ("name", "namespace"))
        command = [tools.tool("flux"), "events", f"--for=HelmRelease/{name}", "-n", namespace]
        return Process(command, {"KUBECONFIG": self.api.kubeconfig()}).ends(0).out


@pytest.fixture(scope="session")
def running_flux(api, node, tmp_path_factory):
    programs = os.environ.get("PROGRAMS")
    assert programs, "name the folder that holds helm-controller and source-controller: make test-flux PROGRAMS=FOLDER"
    with Flux(api, tmp_path_factory.mktemp("flux"), Path(programs).resolve()) as running:
        yield running


@pytest.fixture
def flux(running_flux):
    yield running_flux
    assert [name for name, process in running_flux.controllers.items() if process.poll() is not None] == []


@pytest.fixture
def release(api, flux, namespace, widgets, chart):
    """Apply the recipe, to a chart with one Widget. The HelmRelease is in a namespace of its own."""

    def create(waiter=None, **spec):
        home = api.namespace()
        made = yaml.safe_load((SNIPPET / "examples/recipes/flux-helmrelease.yaml").read_text())
        made["metadata"]["namespace"] = home
        values = made["spec"]["values"]["waiter"]
        for key, value in (waiter or {}).items():
            values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
        widget = widgets.object("app", spec={"size": "{{ .Values.size }}"})
        published = flux.publish(chart(templates=[widget], values={"size": "small"}), home)
        made["spec"] |= {"chart": published, "targetNamespace": namespace, "dependsOn": []} | spec
        return api.create(made)

    return create
