"""The process: its clock, its signals and its end."""

import atexit
import gc
import os
import queue
import signal
import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from waiter.engine.session import Inbox


def main() -> NoReturn:
    # The clock and the handlers come before the slow imports. PID 1 ignores any signal that has no handler.
    started = time.monotonic()
    inbox: Inbox = queue.SimpleQueue()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda received, _: inbox.put(received))
    gc.set_threshold(50_000)  # a large list makes many objects and no cycles

    from waiter.cli.main import run

    code = run(sys.argv[1:], started, inbox)
    # Threads may still be stuck in calls, and a normal shutdown would only add time after the deadline.
    atexit._run_exitfuncs()
    os._exit(code)


if __name__ == "__main__":
    main()
