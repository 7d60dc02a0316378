"""The pauses between attempts. There is no cap on their number: only the deadline ends a wait."""

import backoff

from waiter.base.timing import LONGEST_PAUSE, LONGEST_RETRY_AFTER


class Pauses:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._ceilings = backoff.expo(factor=0.1, max_value=LONGEST_PAUSE)
        next(self._ceilings)  # backoff's generators start with a dummy

    def next(self, retry_after: float = 0.0) -> float:
        half = next(self._ceilings) / 2
        return float(min(retry_after, LONGEST_RETRY_AFTER) + half + backoff.full_jitter(half))
