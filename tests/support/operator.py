"""A tiny operator for the example's Widgets. It is slow to notice, slow to provision, and knows three sizes."""

import threading
import time

from tests.support.kinds import ready, stalled, unready

SIZES = ("small", "medium", "large")


class Operator:
    def __init__(self, api, pace=3.0):
        self._api, self._pace, self._seen, self._stopping = api, pace, {}, threading.Event()

    def __enter__(self):
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    def _run(self):
        while not self._stopping.wait(0.2):
            for widget in (self._api.call("GET", "/apis/example.com/v1/widgets") or {}).get("items", []):
                generation, size = widget["metadata"]["generation"], widget["spec"]["size"]
                age = time.monotonic() - self._seen.setdefault(
                    (widget["metadata"]["uid"], generation), time.monotonic()
                )
                if size not in SIZES:
                    status = stalled(generation, f"there is no size {size}; choose {', '.join(SIZES)}")
                else:
                    status = (
                        ready(generation, f"a {size} widget is running")
                        if age > 3 * self._pace
                        else unready(generation)
                    )
                if age > self._pace and widget.get("status") != status:
                    self._api.set_status(widget, status)
