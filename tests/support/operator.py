"""Tiny operators."""

import threading
import time

from tests.support.kinds import ready, stalled, unready

SIZES = ("small", "medium", "large")


class Loop:
    def __init__(self, api, path):
        self._api, self._path, self._stopping = api, path, threading.Event()

    def __enter__(self):
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    def _run(self):
        while not self._stopping.wait(0.2):
            for obj in (self._api.call("GET", self._path) or {}).get("items", []):
                self.reconcile(obj)


class Operator(Loop):
    """For the example's Widgets. It is slow to notice, slow to provision, and knows three sizes."""

    def __init__(self, api, pace=3.0):
        super().__init__(api, "/apis/example.com/v1/widgets")
        self._pace, self._seen = pace, {}

    def reconcile(self, widget):
        generation, size = widget["metadata"]["generation"], widget["spec"]["size"]
        age = time.monotonic() - self._seen.setdefault((widget["metadata"]["uid"], generation), time.monotonic())
        if size not in SIZES:
            status = stalled(generation, f"there is no size {size}; choose {', '.join(SIZES)}")
        else:
            status = ready(generation, f"a {size} widget is running") if age > 3 * self._pace else unready(generation)
        if age > self._pace and widget.get("status") != status:
            self._api.set_status(widget, status)
