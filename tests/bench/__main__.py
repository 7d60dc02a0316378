"""`make bench`, or `make bench ARGS="large busy"` for some parts. --beside=COMMIT measures that version too."""

import os
import platform
import sys

from tests.bench.basics import install, install_commit
from tests.bench.limits import Limits
from tests.support.control_plane import ControlPlane

# Each list gets a server of its own, so that the leavings of one do not slow the next.
PARTS = [
    ["one", "unstamped", "latency", "many", "idle"],
    ["image", "template", "schema", "busy", "large"],
    ["wide", "owners"],
    ["churn", "record"],
    ["crds"],
    ["release", "stored"],
]

names = [word for word in sys.argv[1:] if not word.startswith("--beside=")]
commit = next((word.partition("=")[2] for word in sys.argv[1:] if word not in names), None)

print(f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}\n")
for parts in PARTS:
    if chosen := [part for part in parts if part in names or not names]:
        with ControlPlane(controllers=False) as plane:
            older = commit and install_commit(plane.folder / "older", commit)
            bench = Limits(plane.api, install(plane.folder / "venv"), older)
            for part in chosen:
                getattr(bench, part)()
