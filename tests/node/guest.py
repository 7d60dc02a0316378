"""The guest: Debian with containerd and a kubelet, under QEMU. It reaches nothing but its two forwards to loopback."""

import io
import json
import shutil
import subprocess
import tarfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import urllib3

from tests.support import tools
from tests.support.api import eventually
from tests.support.control_plane import free_ports
from tests.support.image import run

SERVICES = "10.0.2.96/28"
"""The `kubernetes` Service gets the first, which is the forward to the API server, so no kube-proxy is needed."""
API, REGISTRY = "10.0.2.97:443", "10.0.2.120:5000"
NODE = "localhost"
PACKAGES = (
    "linux-image-cloud-amd64,containerd,runc,containernetworking-plugins,iptables,iproute2,busybox-static,kmod,mount"
)
START = """#!/bin/sh
export PATH=/usr/sbin:/usr/bin
mount -o remount,rw /
mount --make-rshared /
mount -t cgroup2 none /sys/fs/cgroup
modprobe -a virtio_net overlay veth nf_nat
echo 1 > /proc/sys/net/ipv4/ip_forward
ip link set lo up
ip link set eth0 up
ip address add 10.0.2.15/24 dev eth0
ip route add default via 10.0.2.2
mkdir /settings
tar -xf /dev/vdb -C /settings
cp -r /settings/etc /
containerd &
until [ -S /run/containerd/containerd.sock ]; do sleep 1; done
exec kubelet --config=/settings/kubelet.json --kubeconfig=/settings/kubeconfig --hostname-override=localhost
"""
CONTAINERD = f"""version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{REGISTRY}/pause:1"
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"
[plugins."io.containerd.grpc.v1.cri".registry.mirrors."{REGISTRY}"]
endpoint = ["http://{REGISTRY}"]
"""
ADDRESSES = {"type": "host-local", "subnet": "10.88.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}
NETWORK = {"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "ptp", "ipMasq": True, "ipam": ADDRESSES}]}


def disk():
    """A folder with the disk, the kernel, the initial ramdisk and busybox."""
    with tools.cached("guest", PACKAGES, START, tools.KUBERNETES) as (folder, missing):
        if missing:
            root = folder / "root"
            shutil.rmtree(root, ignore_errors=True)
            run("mmdebstrap", "--variant=apt", "--skip=chroot/mount", f"--include={PACKAGES}", "trixie", root)
            shutil.copy(tools.server("kubelet", tools.KUBERNETES), root / "usr/bin")
            (root / "start").write_text(START)
            (root / "start").chmod(0o755)
            for name, pattern in {
                "kernel": "boot/vmlinuz-*",
                "initrd": "boot/initrd.img-*",
                "busybox": "usr/bin/busybox",
            }.items():
                shutil.copy(next(root.glob(pattern)), folder / name)
            run("mke2fs", "-q", "-F", "-t", "ext4", "-d", root, folder / "disk", "8G")
            shutil.rmtree(root)
    return folder


@contextmanager
def _running(log, *command):
    with log.open("w") as file:
        process = subprocess.Popen([*map(str, command)], stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def _settings(api, kubelet_port):
    cluster = {"server": f"https://{API}", "certificate-authority": "/settings/ca.crt"}
    kubelet = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "port": kubelet_port}
    kubelet |= {"cgroupDriver": "cgroupfs", "resolvConf": "", "makeIPTablesUtilChains": False}
    kubelet |= {"authentication": {"x509": {"clientCAFile": "/settings/ca.crt"}}, "runtimeRequestTimeout": "10m"}
    files = {
        "ca.crt": api.ca.read_text(),
        "kubeconfig": Path(api.kubeconfig(**cluster)).read_text(),
        "kubelet.json": json.dumps(kubelet),
        "etc/containerd/config.toml": CONTAINERD,
        "etc/cni/net.d/10-pods.conflist": json.dumps(NETWORK),
        "etc/hosts": "127.0.0.1 localhost\n",
        "etc/machine-id": "0" * 31 + "1\n",
    }
    with tarfile.open(path := api.folder / "settings.tar", "w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content.encode())
            archive.addfile(entry, io.BytesIO(content.encode()))
    return path


def _answers(port):
    try:
        return urllib3.request("GET", f"http://127.0.0.1:{port}/v2/", retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False


@contextmanager
def real_node(api, image):
    """Start a registry with the images `waiter`, `app` and `pause`, a scheduler, and the guest."""
    folder, files = api.folder, disk()
    registry_port, kubelet_port = free_ports(2)
    registry = {"version": "0.1", "storage": {"filesystem": {"rootdirectory": str(folder / "registry")}}}
    (folder / "registry.yml").write_text(json.dumps(registry | {"http": {"addr": f"127.0.0.1:{registry_port}"}}))
    forwards = [
        f"guestfwd=tcp:{inside}-cmd:nc 127.0.0.1 {port}"
        for inside, port in ((API, api.port), (REGISTRY, registry_port))
    ]
    network = ",".join(
        ["user,id=net,restrict=on,ipv6=off", *forwards, f"hostfwd=tcp:127.0.0.1:{kubelet_port}-:{kubelet_port}"]
    )
    scheduler = tools.server("kube-scheduler", tools.KUBERNETES), "--secure-port=0", "--leader-elect=false"
    with ExitStack() as stack:
        stack.enter_context(_running(folder / "registry.log", "docker-registry", "serve", folder / "registry.yml"))
        eventually(lambda: _answers(registry_port))
        image.push(f"127.0.0.1:{registry_port}", files / "busybox")
        stack.enter_context(_running(folder / "scheduler.log", *scheduler, f"--kubeconfig={api.kubeconfig()}"))
        guest = _running(
            folder / "guest.log",
            *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-smp", "2", "-m", "2048", "-nodefaults"),
            *(
                "-display",
                "none",
                "-serial",
                "stdio",
                "-no-reboot",
                "-kernel",
                files / "kernel",
                "-initrd",
                files / "initrd",
            ),
            *("-append", "root=/dev/vda console=ttyS0 init=/start net.ifnames=0 panic=-1"),
            *("-drive", f"file={files / 'disk'},format=raw,if=virtio,snapshot=on"),
            *("-drive", f"file={_settings(api, kubelet_port)},format=raw,if=virtio,readonly=on"),
            *("-netdev", network, "-device", "virtio-net-pci,netdev=net,romfile=", "-device", "virtio-rng-pci"),
        )
        process, node = stack.enter_context(guest), {"apiVersion": "v1", "kind": "Node", "metadata": {"name": NODE}}

        def is_ready():
            assert process.poll() is None, (folder / "guest.log").read_text()[-3000:]
            conditions = (api.get(node) or {}).get("status", {}).get("conditions", [])
            return any((each["type"], each["status"]) == ("Ready", "True") for each in conditions)

        eventually(is_ready, timeout=420)
        api.patch(node, {"spec": {"taints": None}})  # the node lifecycle controller, which would do it, is not running
        yield node
