"""An admission webhook that a test can bring up when it likes."""

import base64
import json
from http.server import BaseHTTPRequestHandler

from tests.support.api import unique
from tests.support.node import serve


class Webhook:
    """Its `mode` is "down", "deny" or "allow"."""

    def __init__(self, api, kind):
        self.mode, self.calls, self._api = "down", 0, api
        webhook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                webhook.calls += 1
                denial = {"code": 403, "message": "not today"}
                review["response"] = {
                    "uid": review.pop("request")["uid"],
                    "allowed": webhook.mode == "allow",
                    "status": denial,
                }
                self.send_response(503 if webhook.mode == "down" else 200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(review).encode())

        self._server = serve(Handler, api.folder)
        address = {
            "url": f"https://127.0.0.1:{self._server.server_port}",
            "caBundle": base64.b64encode(api.ca.read_bytes()).decode(),
        }
        rule = {"apiGroups": [kind.group], "apiVersions": ["*"], "operations": ["CREATE"], "resources": [kind.plural]}
        hook = {"name": "check.example.com", "clientConfig": address, "rules": [rule], "sideEffects": "None"}
        self._configuration = {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": unique("webhook")},
            "webhooks": [hook | {"admissionReviewVersions": ["v1"]}],
        }
        self._probe = kind.object("probe", "default")

    def __enter__(self):
        self._api.create(self._configuration)
        while not self.calls:  # until the API server has picked it up
            self._api.send("POST", f"{self._api.path(self._probe, named=False)}?dryRun=All", self._probe)
        return self

    def __exit__(self, *_):
        self._api.delete(self._configuration)
        self._server.shutdown()
