"""Builds the project's Dockerfile with no daemon and no registry, and runs the result as a kubelet would."""

import hashlib
import json
import os
import shutil
import ssl
import subprocess
import tarfile
from contextlib import chdir
from pathlib import Path

from tests.support.tools import ROOT, cached
from waiter import __version__

NEEDS = ("buildah", "mmdebstrap", "bwrap", "setpriv")
ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"


def why_unavailable():
    if missing := [name for name in NEEDS if not shutil.which(name)]:
        return f"the image tests need {', '.join(missing)} (Debian: buildah mmdebstrap bubblewrap util-linux)"
    return "the image tests need root" if os.geteuid() else ""


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}: {done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout.strip()


class Image:
    def __init__(self):
        sources = [ROOT / name for name in ("Dockerfile", ".dockerignore", "pyproject.toml", "requirements.lock")]
        sources += [
            path
            for pattern in ("waiter/**/*.py", "waiter/**/*.yaml", "waiter/**/*.tpl", "image/*.py")
            for path in sorted(ROOT.glob(pattern))
        ]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        with cached("builder") as (self._builder, missing):
            if missing:
                self._make_base()
        with cached("image", digest, "with its layers") as (folder, missing):
            if missing:
                self._build(folder)
        self.root, self._oci = folder / "root", folder / "oci"
        self.facts = json.loads((folder / "facts.json").read_text())

    def _buildah(self, *arguments):
        storage = ("--root", self._builder / "storage", "--runroot", self._builder / "run", "--storage-driver", "vfs")
        return run("buildah", *storage, *arguments)

    def _make_base(self):
        """A stand-in for debian:trixie-slim, whose pip trusts what this machine trusts."""
        archive, settings = self._builder / "base.tar", self._builder / "pip.conf"
        run("mmdebstrap", "--variant=apt", "--skip=chroot/mount", "trixie", archive)
        container = self._buildah("from", "scratch")
        self._buildah("add", container, archive, "/")
        if trusted := ssl.get_default_verify_paths().cafile:
            settings.write_text("[global]\ncert = /etc/host-trust.crt\n")
            self._buildah("copy", container, Path(trusted).resolve(), "/etc/host-trust.crt")
            self._buildah("copy", container, settings, "/etc/pip.conf")
        self._buildah("commit", "--rm", container, "localhost/base")
        archive.unlink()

    def _build(self, folder):
        options = ("--isolation=chroot", "--pull-never", "--build-arg=BASE_IMAGE=localhost/base")
        self._buildah("bud", *options, "--tag=localhost/waiter", ROOT)
        self._buildah("push", "localhost/waiter", f"oci:{folder}/oci")
        self._buildah("rmi", "localhost/waiter")

        def blob(entry):
            return folder / "oci/blobs" / entry["digest"].replace(":", "/")

        manifest = json.loads(blob(json.loads((folder / "oci/index.json").read_text())["manifests"][0]).read_text())
        shutil.rmtree(folder / "root", ignore_errors=True)
        (folder / "root").mkdir()
        unpacked = 0
        for layer in manifest["layers"]:
            run("tar", "-xf", blob(layer), "-C", folder / "root")
            with tarfile.open(blob(layer)) as archive:
                archive.getmembers()
                unpacked += archive.offset
        facts = {"unpacked": unpacked, "compressed": sum(layer["size"] for layer in manifest["layers"])}
        (folder / "facts.json").write_text(json.dumps(facts | json.loads(blob(manifest["config"]).read_text())))

    def command(self, arguments, environment=None, mounts=None, user=None):
        """The entry point as PID 1, non-root, on a read-only root. Only /dev/termination-log can be written."""
        config = self.facts["config"]
        user = str(user or config["User"].partition(":")[0])
        sandbox = ["bwrap", "--unshare-user", "--unshare-pid", "--as-pid-1", "--die-with-parent", "--clearenv"]
        for entry in self.root.iterdir():  # one by one, so that there is room for mount points
            if entry.name not in ("dev", "proc", "sys", "var"):
                sandbox += (
                    ["--symlink", entry.readlink(), f"/{entry.name}"]
                    if entry.is_symlink()
                    else ["--ro-bind", entry, f"/{entry.name}"]
                )
        sandbox += ["--proc", "/proc", "--dev-bind", "/dev/null", "/dev/null"]
        for inside, outside in (mounts or {}).items():
            sandbox += ["--bind" if inside == "/dev/termination-log" else "--ro-bind", outside, inside]
        for name, value in (dict(each.split("=", 1) for each in config["Env"]) | (environment or {})).items():
            sandbox += ["--setenv", name, value]
        drop = ["setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs"]
        return [
            str(word)
            for word in (*drop, *sandbox, "--remount-ro", "/", "--chdir", "/", *config["Entrypoint"], *arguments)
        ]

    def push(self, registry, busybox):
        """Push this image as `waiter`, and two that only sleep, as `pause` and `app`."""
        with cached("builder"):
            with chdir(self._oci.parent):  # Buildah names the image after its path, and not every path is a name
                names = {f"waiter:{__version__}": self._buildah("pull", "-q", "oci:oci")}
            container = self._buildah("from", "scratch")
            self._buildah("copy", container, busybox, "/busybox")
            self._buildah("config", "--entrypoint", '["/busybox", "sleep", "1000000"]', "--user=65532", container)
            names |= dict.fromkeys(("pause:1", "app:good"), self._buildah("commit", "-q", "--rm", container))
            for name, image in names.items():
                self._buildah("push", "--tls-verify=false", image, f"docker://{registry}/{name}")
            self._buildah("rmi", *set(names.values()))

    def copy_to(self, folder):
        """The cache may be in a home folder that other users cannot enter."""
        self.root = Path(shutil.copytree(self.root, folder, symlinks=True))
        return self


if __name__ == "__main__":
    sizes = Image().facts
    print(f"image: {sizes['unpacked'] / 1e6:.1f} MB unpacked, {sizes['compressed'] / 1e6:.1f} MB compressed")
