"""The waiter beside `kubectl wait`."""

import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import tools
from tests.support.api import eventually
from tests.support.kinds import Kind, ready, unready
from tests.support.process import Process
from tests.support.proxy import Proxy

# A child's peak memory starts from its parent's, so each command is started by a process that is small.
METER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - began} {usage.ru_maxrss * 1024 / 1e6} {status}")
"""


def install(folder):
    """As a user has it: the test tools would slow the import of structlog."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-qq"]
    subprocess.run([*pip, "-r", tools.ROOT / "requirements.lock"], check=True)
    subprocess.run([*pip, "--no-deps", tools.ROOT], check=True)
    return folder / "bin"


def row(work, figures, passes):
    print(f"| {work} | {figures} | {'reached' if passes else 'MISSED'} |", flush=True)


def medians(samples):
    return {unit: statistics.median(each[unit] for each in samples) for unit in samples[0]}


class Bench:
    def __init__(self, api, programs):
        self.api, self.kind, self.python = api, Kind().install(api), programs / "python"
        self.environment = {"KUBECONFIG": api.kubeconfig()}
        self.waiter = [programs / "waiter", "wait", "--timeout=10m", self.kind.name]
        self.kubectl = [
            tools.tool("kubectl"),
            "wait",
            "--timeout=10m",
            "--for=condition=Ready",
            f"--cache-dir={api.folder}/cache",
            self.kind.name,
        ]

    def fill(self, count):
        """Return the arguments that select `count` ready objects, and their names."""
        namespace, names = self.api.namespace(), [f"w{index}" for index in range(count)]
        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(
                    lambda name: self.api.create(self.kind.object(name, namespace, ready(), labels={"app": "x"})), names
                )
            )
        return ["-n", namespace], names

    def measure(self, *commands, runs=7, code=0):
        """The seconds and the peak megabytes of each command."""

        def once(command):
            running = Process([self.python, "-Sc", METER, *command], self.environment).ends(0, within=700)
            seconds, megabytes, status = running.out.split()[-3:]
            assert os.waitstatus_to_exitcode(int(status)) == code, running.err[-2000:]
            return {"s": float(seconds), "MB": float(megabytes)}

        return self.in_turns(once, commands, runs)

    def in_turns(self, once, commands, runs):
        """For each command, the median of each figure that `once` gives by its unit.

        The commands take turns, there and back, so that drift and what the last one left behind hit all alike.
        """
        results, order = defaultdict(list), list(enumerate(commands))
        for turn in range(runs):
            for index, command in reversed(order) if turn % 2 else order:
                results[index].append(once(command))
        return [tuple(medians(results[index]).values()) for index in range(len(commands))]

    def one(self):
        where, names = self.fill(1)
        imports = [self.python, "-c", "import sys; sys.modules['rich'] = None; import kubernetes, backoff, structlog"]
        (ours, _), (bare, _), (theirs, _) = self.measure(
            [*self.waiter, *where, *names], imports, [*self.kubectl, *where, *names], runs=21
        )
        row(
            "1 ready object",
            f"{ours:.2f} s; the imports alone {bare:.2f} s ({ours / bare:.2f}x); "
            f"kubectl {theirs:.2f} s ({ours / theirs:.1f}x)",
            ours <= 1.15 * bare,
        )

    def unstamped(self):
        namespace = self.api.namespace()
        obj = self.api.create(self.kind.object("a", namespace, {"phase": "Running"}))

        def once(command):
            size = self.api.get(obj)["spec"]["size"] + 1
            self.api.patch(obj, {"spec": {"size": size}})
            time.sleep(0.2)
            self.api.set_status(obj, {"size": size})
            began = time.perf_counter()
            Process([*command, "-n", namespace, "a"], self.environment).ends(0)
            return {"s": time.perf_counter() - began}

        ((seconds,),) = self.in_turns(once, [self.waiter], runs=7)
        row("A healthy upgrade with no observedGeneration", f"{seconds:.2f} s", seconds <= 3)

    def many(self):
        where, _ = self.fill(100)
        ((hundred, _),) = self.measure([*self.waiter, *where, "-l", "app=x"], runs=15)
        ((theirs, _),) = self.measure([*self.kubectl, *where, "-l", "app=x"], runs=1)
        row(
            "100 ready objects",
            f"{hundred:.2f} s; kubectl {theirs:.1f} s ({theirs / hundred:.0f}x faster)",
            theirs >= 20 * hundred,
        )
        self.thousand, names = self.fill(1000)
        results = self.measure(
            [*self.waiter, *self.thousand, "-l", "app=x"], [*self.waiter, *self.thousand, *names], runs=11
        )
        for way, (seconds, megabytes) in zip(("selector", "name"), results, strict=True):
            row(
                f"1,000 by {way}",
                f"{seconds:.2f} s ({seconds / hundred:.1f}x), {megabytes:.0f} MB",
                seconds <= 2.5 * hundred and megabytes <= 80,
            )
        for count, where, runs in ((1000, self.thousand, 11), (10_000, self.fill(10_000)[0], 5)):
            command = [*self.waiter, *where, "-l", "app=x"]
            (seconds, megabytes), (bare, _) = self.measure(command, [*command, "--no-owned"], runs=runs)
            said = f"{seconds:.2f} s, {megabytes:.0f} MB; --no-owned {bare:.2f} s ({seconds / bare:.2f}x)"
            row(f"{count:,} that own nothing", said, seconds <= 1.25 * bare and megabytes <= 120)

    def latency(self):
        namespace = self.api.namespace()
        obj = self.api.create(self.kind.object("a", namespace))

        def once(command):
            self.api.set_status(obj, unready())
            running = Process([*command, "-n", namespace, "a"], self.environment).keeps_running(2)
            began = time.perf_counter()
            self.api.set_status(obj, ready())
            assert running.popen.wait() == 0
            return {"ms": (time.perf_counter() - began) * 1000}

        (ours,), (theirs,) = self.in_turns(once, [self.waiter, self.kubectl], runs=41)
        row("From the status write to the exit", f"{ours:.0f} ms; kubectl {theirs:.0f} ms", ours <= theirs + 50)

    def idle(self):
        def seconds_used(running):
            """Finer than the ticks of /proc/PID/stat, of which a minute uses only a few."""
            threads = Path(f"/proc/{running.popen.pid}/task").glob("*/schedstat")
            return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

        def once(command):
            with Proxy(self.api) as proxy:
                running = Process(command, {"KUBECONFIG": self.api.kubeconfig(server=proxy.url)})
                eventually(lambda: proxy.watches)
                running.keeps_running(10)  # the diagnosis lists what may be beneath them once, and then watches it
                requests, used = len(proxy.requests), seconds_used(running)
                running.keeps_running(60)
                requests, used = len(proxy.requests) - requests, seconds_used(running) - used
                running.popen.kill()
            return {"requests": requests, "% of a core": used / 60 * 100}

        command = [*self.waiter, *self.thousand, "--all", "--for=condition=Never"]
        ((requests, share),) = self.in_turns(once, [command], runs=1)
        row("An idle minute with 1,000", f"{requests} requests, {share:.2f}% of a core", requests <= 5 and share < 1)
