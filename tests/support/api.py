"""A small client for the tests, which shares no code with the product."""

import json
import ssl
import time
import uuid
from pathlib import Path

import urllib3

RBAC = "rbac.authorization.k8s.io"


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def eventually(look, timeout=60):
    """Return the first true result of `look`."""
    deadline = time.monotonic() + timeout
    while not (found := look()):
        assert time.monotonic() < deadline, f"still not so after {timeout}s"
        time.sleep(0.05)
    return found


class Api:
    def __init__(self, folder):
        """`folder` is that of a running ControlPlane."""
        self.folder = Path(folder)
        settings = json.loads((self.folder / "settings.json").read_text())
        self.port, self.token, self.ca = settings["port"], settings["token"], self.folder / "ca.crt"
        self.url = f"https://127.0.0.1:{self.port}"
        self.trust = ssl.create_default_context(cafile=self.ca)
        self.trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self._pool = urllib3.PoolManager(ssl_context=self.trust, maxsize=16, timeout=60)
        self._resources = {}

    def send(self, method, path, body=None, **options):
        content = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content}
        data = None if body is None else json.dumps(body)
        return self._pool.request(method, self.url + path, body=data, headers=headers, **options)

    def call(self, method, path, body=None):
        """None for a 404."""
        response = self.send(method, path, body)
        assert response.status < 300 or response.status == 404, f"{method} {path}: {response.data}"
        return None if response.status == 404 else response.json()

    def path(self, obj, named=True):
        version, kind, metadata = obj["apiVersion"], obj["kind"], obj["metadata"]
        prefix = f"/apis/{version}" if "/" in version else "/api/v1"

        def discover():
            listed = (self.call("GET", prefix) or {}).get("resources", [])
            return next((each for each in listed if each["kind"] == kind and "/" not in each["name"]), None)

        if (version, kind) not in self._resources:
            self._resources[version, kind] = eventually(discover)
        resource = self._resources[version, kind]
        scope = f"/namespaces/{metadata['namespace']}" if resource["namespaced"] and "namespace" in metadata else ""
        return f"{prefix}{scope}/{resource['name']}" + (f"/{metadata['name']}" if named else "")

    def create(self, obj):
        """Create the object, and give it its `status` if it has one."""
        made = eventually(lambda: self.call("POST", self.path(obj, named=False), obj))
        return self.set_status(made, obj["status"]) if "status" in obj and made.get("status") != obj["status"] else made

    def get(self, obj):
        return self.call("GET", self.path(obj))

    def list(self, version, kind, namespace=None, query=""):
        like = {"apiVersion": version, "kind": kind, "metadata": {"namespace": namespace} if namespace else {}}
        items = self.call("GET", f"{self.path(like, named=False)}?{query}")["items"]
        return [{**item, "apiVersion": version, "kind": kind} for item in items]

    def patch(self, obj, patch, manager="user"):
        return self.call("PATCH", f"{self.path(obj)}?fieldManager={manager}", patch)

    def set_status(self, obj, status):
        """Merge `status` in, through the subresource where there is one."""
        patched = self.call("PATCH", f"{self.path(obj)}/status?fieldManager=operator", {"status": status})
        return patched or self.patch(obj, {"status": status}, "operator")

    def event(self, obj, message, age=0, **fields):
        """An Event about `obj`, last seen `age` seconds ago. It is a Warning, unless `fields` say otherwise."""
        about = {"kind": obj["kind"]} | {key: obj["metadata"][key] for key in ("namespace", "name", "uid")}
        metadata = {"name": unique("e"), "namespace": about["namespace"]}
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - age))
        said = {"involvedObject": about, "type": "Warning", "message": message, "lastTimestamp": when}
        return self.create({"apiVersion": "v1", "kind": "Event", "metadata": metadata} | said | fields)

    def delete(self, obj, **options):
        return self.call("DELETE", self.path(obj), options or None)

    def namespace(self, name=None, labels=None):
        name = name or unique("test")
        self.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}}})
        return name

    def account(self, namespace, name=None):
        """Make a service account, and return its name and a token."""
        name = name or unique("account")
        self.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}})
        return name, self.token_for(namespace, name)

    def token_for(self, namespace, name):
        made = self.call("POST", f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token", {"spec": {}})
        return made and made["status"]["token"]

    def grant(self, namespace, account, rules, scope=None):
        """Bind `rules` to the account, in its own namespace or in `scope`, where "" is the whole cluster."""
        scope = namespace if scope is None else scope
        kind, metadata = (
            "Role" if scope else "ClusterRole",
            {"name": unique(account)} | ({"namespace": scope} if scope else {}),
        )
        self.create({"apiVersion": f"{RBAC}/v1", "kind": kind, "metadata": metadata, "rules": rules})
        binding = {"roleRef": {"apiGroup": RBAC, "kind": kind, "name": metadata["name"]}}
        binding["subjects"] = [{"kind": "ServiceAccount", "name": account, "namespace": namespace}]
        self.create({"apiVersion": f"{RBAC}/v1", "kind": f"{kind}Binding", "metadata": metadata, **binding})

    def kubeconfig(self, namespace="default", *, token=None, user=None, **cluster):
        """Write a kubeconfig, the administrator's unless told otherwise, and return its path."""
        cluster = {"server": self.url, "certificate-authority": str(self.ca)} | cluster
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": namespace}}],
            "clusters": [{"name": "test", "cluster": {key: value for key, value in cluster.items() if value}}],
            "users": [{"name": "test", "user": user or {"token": token or self.token}}],
        }
        path = self.folder / unique("kubeconfig")
        path.touch(0o600)
        path.write_text(json.dumps(config))
        return str(path)
