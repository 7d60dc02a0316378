"""The programs that the tests need, installed from conda-forge at pinned versions."""

import asyncio
import fcntl
import hashlib
import os
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "helm-crd-waiter"
KUBERNETES, OLDEST_KUBERNETES = "1.34.3", "1.25.3"
PACKAGES = {
    "etcd": "etcd==3.4.16",
    "kubectl": f"kubernetes-client=={KUBERNETES}",
    "helm3": "kubernetes-helm==3.19.0",
    "helm4": "kubernetes-helm==4.2.0",
    "flux": "flux==2.8.8",
    "helmfile": "helmfile==1.5.2",
    "tofu": "opentofu==1.11.5",
    "terraform-provider-helm": "terraform-provider-helm==3.1.2",
    "actionlint": "actionlint==1.7.12",
}


@contextmanager
def cached(name, *inputs):
    """Yield a folder and whether it must still be filled. Parallel test workers take turns."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder, not (folder / "done").exists()
        (folder / "done").touch()


def install(spec):
    async def fetch(prefix):
        import rattler

        records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    with cached(spec.partition("=")[0], spec) as (folder, missing):
        if missing:
            asyncio.run(fetch(folder / "env"))
    return folder / "env/bin"


def tool(name):
    return str(install(PACKAGES[name]) / name.rstrip("34"))


def server(name, version):
    return str(install(f"kubernetes-server=={version}") / name)


def fetch_ahead(*names):
    """With Kubernetes' own servers, and a word for whoever is watching."""
    for spec in (f"kubernetes-server=={KUBERNETES}", *(PACKAGES[name] for name in names)):
        print(f"Getting {spec.replace('==', ' ')} (only the first run downloads it) ...", flush=True)
        install(spec)
