"""A stand-in for the kubelet. It runs each hook's pod with its own token, and reports its status and its logs."""

import datetime
import json
import os
import shutil
import signal
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.image import ACCOUNT

NAME = "stand-in"


def now():
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def serve(handler, folder=None):
    """Serve on a free loopback port, with the cluster's server certificate if its folder is given."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), type("Quiet", (handler,), {"log_message": lambda *_: None}))
    if folder:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "server.crt", folder / "server.key")
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    return server


def account_files(folder, api, token, namespace):
    """What a pod finds under /var/run/secrets."""
    folder.mkdir()
    for name, content in {"token": token, "namespace": namespace, "ca.crt": api.ca.read_text()}.items():
        (folder / name).write_text(content)
    return folder


def signal_container(process, number):
    """bwrap passes no signal on, so it goes to its child: PID 1 inside."""
    with suppress(OSError):
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(children[0]) if children else process.pid, number)


class Node:
    def __init__(self, api, image=None):
        """Without an image, pods run this checkout's code as plain processes."""
        self._api, self._image, self._last_error = api, image, None
        self._running, self._taken, self._stopping = {}, set(), threading.Event()
        self._folder = Path(tempfile.mkdtemp(prefix="waiter-node-"))
        self._folder.chmod(0o755)

    def __enter__(self):
        folder = self._folder

        class Logs(BaseHTTPRequestHandler):
            def do_GET(self):
                _, _, namespace, pod, _ = self.path.split("/")
                self.send_response(200)
                self.end_headers()
                with suppress(FileNotFoundError):
                    self.wfile.write((folder / namespace / pod / "log").read_bytes())

        self._server = serve(Logs, self._api.folder)
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self._server.server_port}},
        }
        self._api.create({"apiVersion": "v1", "kind": "Node", "metadata": {"name": NAME}, "status": status})
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        for process in list(self._running.values()):
            process.kill()
        self._server.shutdown()
        shutil.rmtree(self._folder, ignore_errors=True)

    def write_log(self, pod, text):
        """For a pod whose status a test plays."""
        folder = self._folder / pod["metadata"]["namespace"] / pod["metadata"]["name"]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "log").write_text(text)

    def describe(self, namespace):
        lines = [f"now: {now()}; the stand-in is {'alive' if self._thread.is_alive() else 'dead'}"]
        lines.append(f"its last error: {self._last_error}")
        for obj in (*self._api.list("batch/v1", "Job", namespace), *self._api.list("v1", "Pod", namespace)):
            lines.append(f"{obj['kind']} {obj['metadata']['name']}: {json.dumps(obj['status'])}")
        for event in self._api.list("v1", "Event", namespace)[-20:]:
            lines.append(f"Event {event['lastTimestamp']} {event['involvedObject']['name']}: {event.get('message')}")
        lines += [f"{log.parent.name}:\n{log.read_text()[-2000:]}" for log in self._folder.glob(f"{namespace}/*/log")]
        return "\n".join(lines)

    def _watch(self):
        """Each watch begins with the pods that are still pending, so one whose binding failed is tried again.

        With no resourceVersion, the server would first wait for its cache to catch up with etcd, which can stall.
        """
        selectors = "fieldSelector=status.phase=Pending&labelSelector=waiter/hook,app.kubernetes.io/name=waiter"
        while not self._stopping.is_set():
            for line in self._api.send(
                "GET", f"/api/v1/pods?watch=1&resourceVersion=0&timeoutSeconds=2&{selectors}", preload_content=False
            ):
                event = json.loads(line)
                pod = event["object"]
                if event["type"] == "ERROR":
                    self._last_error = f"{now()}: {pod['message']}"
                is_ours = event["type"] == "ADDED" and pod["spec"].get("nodeName", NAME) == NAME
                if is_ours and pod["metadata"]["uid"] not in self._taken:
                    self._taken.add(pod["metadata"]["uid"])
                    threading.Thread(target=self._tend, args=(pod,), daemon=True).start()

    def _tend(self, pod):
        try:
            binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": NAME}}
            if not pod["spec"].get("nodeName"):
                answer = self._api.send("POST", f"{self._api.path(pod)}/binding", binding)
                if answer.status != 201:
                    self._last_error = f"{now()}: {answer.data}"
                    self._taken.remove(pod["metadata"]["uid"])
                    return
            self._run(pod)
            # Once a pod has ended, the server deletes it without waiting for its node.
            if (live := self._api.get(pod)) and "deletionTimestamp" in live["metadata"]:
                self._api.delete(pod, gracePeriodSeconds=0)
        except Exception:
            if not self._stopping.is_set():
                traceback.print_exc()

    def _run(self, pod):
        folder = self._folder / pod["metadata"]["namespace"] / pod["metadata"]["name"]
        folder.mkdir(parents=True)
        (container,) = pod["spec"]["containers"]
        status = {
            "name": container["name"],
            "image": container["image"],
            "imageID": "",
            "restartCount": 0,
            "ready": False,
        }
        with (folder / "log").open("w") as log:
            command, environment = self._prepare(pod, container, folder)
            process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._running[folder] = process
        started, limit = now(), time.monotonic() + pod["spec"].get("activeDeadlineSeconds", 3600)
        running = [status | {"state": {"running": {"startedAt": started}}}]
        self._api.set_status(pod, {"phase": "Running", "startTime": started, "containerStatuses": running})
        while process.poll() is None:
            live = self._api.get(pod)
            if not live or "deletionTimestamp" in live["metadata"] or time.monotonic() > limit:
                signal_container(process, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.3)
        del self._running[folder]
        ended = {"exitCode": process.returncode, "startedAt": started, "finishedAt": now()}
        from_the_log = (folder / "log").read_text()[-2048:] if process.returncode else ""  # FallbackToLogsOnError
        ended["message"] = (folder / "termination-log").read_text() or from_the_log
        phase = "Failed" if process.returncode else "Succeeded"
        self._api.set_status(pod, {"phase": phase, "containerStatuses": [status | {"state": {"terminated": ended}}]})

    def _prepare(self, pod, container, folder):
        namespace = pod["metadata"]["namespace"]
        token = self._api.token_for(namespace, pod["spec"]["serviceAccountName"]) or "none"
        environment = {each["name"]: each.get("value", "") for each in container.get("env", [])}
        (folder / "termination-log").touch()
        (folder / "termination-log").chmod(0o666)
        if not self._image:
            environment["KUBECONFIG"] = self._api.kubeconfig(namespace, token=token)
            return [sys.executable, "-m", "waiter", *container["args"]], environment
        environment |= {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self._api.port)}
        mounts = {"/dev/termination-log": folder / "termination-log"}
        if any(mount["mountPath"] == ACCOUNT for mount in container.get("volumeMounts", [])):
            mounts[ACCOUNT] = account_files(folder / "account", self._api, token, namespace)
        user = pod["spec"].get("securityContext", {}).get("runAsUser")
        return self._image.command(container["args"], environment, mounts, user), None
