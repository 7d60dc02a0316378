import itertools
import threading
import time

import pytest

from waiter.engine import followers, session


class OwnClock:
    """It goes on only when its own thread gets a turn, so a busy machine slows it as much as the code under test."""

    TICK = 0.01

    def __init__(self):
        self._now = 1000.0
        self._readings = itertools.count()
        self.is_running = True
        threading.Thread(target=self._tick, daemon=True).start()

    def _tick(self):
        while self.is_running:
            time.sleep(self.TICK)
            self._now += self.TICK

    def monotonic(self):
        """No two readings are equal, as on a real clock."""
        return self._now + next(self._readings) * 1e-9

    def sleep(self, seconds):
        until = self._now + seconds
        while self.is_running and self._now < until:
            time.sleep(min(seconds, self.TICK))


@pytest.fixture
def own_clock(monkeypatch, request):
    """In place of `time`, for the engine and for the test's own module."""
    clock = OwnClock()
    for module in (followers, session, request.module):
        monkeypatch.setattr(module, "time", clock)
    yield clock
    clock.is_running = False
