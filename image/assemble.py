"""Assemble the image's root from the build stage: Python, the packages, and only the libraries that they link.

Usage: assemble.py PACKAGES ROOT. Upstream does not support this pruning, so the end-to-end tests run in the result.
"""

import compileall
import py_compile
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

UNUSED_STANDARD = """
    __phello__ config-* curses dbm ensurepip idlelib lib2to3 pydoc_data sqlite3 test tkinter turtle.py
    turtledemo unittest venv wsgiref xmlrpc sitecustomize.py doctest.py pdb.py EXTERNALLY-MANAGED
    lib-dynload/_codecs_* lib-dynload/_ctypes* lib-dynload/_curses* lib-dynload/_dbm* lib-dynload/_interp*
    lib-dynload/_sqlite3* lib-dynload/*test* lib-dynload/readline* lib-dynload/xx* lib-dynload/_xx*
"""
UNUSED_PACKAGES = """
    bin aiohappyeyeballs* aiohttp* aiosignal* attr attrs* frozenlist* multidict* propcache* yarl* tzdata*
    cel_expr_python/ext kubernetes/aio kubernetes/client/api/*_api.py kubernetes/client/models/*_*_*.py
    kubernetes/**/*_test.py kubernetes/**/test_*.py pydantic/v1 pydantic/mypy.py **/*.pyi
    rich rich-* pygments* markdown_it* mdurl*
"""
LAUNCHER = "#!/usr/bin/python3 -IB\nfrom waiter.__main__ import main\n\nmain()\n"


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stdout


def remove(folder: Path, patterns: str) -> None:
    for path in [path for pattern in [*patterns.split(), "**/__pycache__"] for path in folder.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def place(root: Path, path: Path, content: str | Path) -> None:
    target = root / path.relative_to("/")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(content) if isinstance(content, str) else shutil.copy(content, target)


def keep_only_bytecode(folder: Path, root: Path) -> None:
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        folder, quiet=1, legacy=True, stripdir=str(root), prependdir="/", invalidation_mode=mode
    ):
        sys.exit(f"cannot compile {folder}")
    remove(folder, "**/*.py")


def system_libraries(binaries: list[Path], root: Path) -> set[Path]:
    """A library that a wheel brings is in the root already."""
    linked = {Path(found) for binary in binaries for found in re.findall(r"(/\S+) \(0x", output("ldd", binary))}
    return {path for path in linked if not path.is_relative_to(root)}


def record_debian_packages(root: Path, files: set[Path]) -> None:
    """Leave what scanners read, as distroless images do, and each package's licence."""
    owners = output("dpkg-query", "--search", *(path.resolve() for path in files)).splitlines()
    for package in {line.partition(":")[0] for line in owners if not line.startswith("diversion")}:
        place(root, Path("/var/lib/dpkg/status.d", package), output("dpkg-query", "--status", package))
        if (licence := Path("/usr/share/doc", package, "copyright")).exists():
            place(root, licence, licence)


def main(packages: Path, root: Path) -> None:
    standard = Path(sysconfig.get_path("stdlib"))
    site = root / "usr/lib/python3/dist-packages"
    shutil.copytree(standard, root / standard.relative_to("/"), ignore_dangling_symlinks=True)
    shutil.copytree(packages, site)
    remove(root / standard.relative_to("/"), UNUSED_STANDARD)
    remove(site, UNUSED_PACKAGES)
    keep_only_bytecode(root / "usr/lib", root)
    output("strip", "--strip-unneeded", *site.rglob("*.so"))

    python = Path("/usr/bin/python3")
    for folder in ("lib", "lib64"):  # Debian keeps both under /usr
        if Path("/", folder).exists():
            (root / "usr" / folder).mkdir(exist_ok=True)
            (root / folder).symlink_to(f"usr/{folder}")
    libraries = system_libraries([python, *root.rglob("*.so")], root)
    trust = Path("/etc/ssl/certs/ca-certificates.crt")
    for path in [python, trust, Path("/etc/os-release"), Path("/etc/debian_version"), *libraries]:
        place(root, path, path)
    place(root, Path("/usr/bin/waiter"), LAUNCHER)
    (root / "usr/bin/waiter").chmod(0o755)
    (root / "usr/lib/ssl").mkdir()
    (root / "usr/lib/ssl/cert.pem").symlink_to(trust)
    place(root, Path("/etc/passwd"), "nonroot:x:65532:65532::/:/sbin/nologin\n")
    place(root, Path("/etc/group"), "nonroot:x:65532:\n")
    owned = {python, standard / "os.py", standard / "asyncio/__init__.py", Path("/usr/sbin/update-ca-certificates")}
    record_debian_packages(root, owned | libraries)
    output("chmod", "-R", "a+rX", root)  # any user id can run it, whatever the umask of the checkout


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
