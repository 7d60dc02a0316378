"""The waiter beside `kubectl wait`."""

import os
import statistics
import subprocess
import sys
import time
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


def install(folder, source=tools.ROOT):
    """As a user has it: the test tools would slow the import of structlog."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-qq"]
    subprocess.run([*pip, "-r", source / "requirements.lock"], check=True)
    subprocess.run([*pip, "--no-deps", source], check=True)
    return folder / "bin"


def install_commit(folder, commit):
    subprocess.run(["git", "clone", "-q", "--no-checkout", tools.ROOT, folder / "source"], check=True)
    subprocess.run(["git", "-C", folder / "source", "checkout", "-q", commit], check=True)
    return install(folder / "venv", folder / "source")


def row(work, figures, passes):
    print(f"| {work} | {figures} | {'reached' if passes else 'MISSED'} |", flush=True)


class Bench:
    def __init__(self, api, programs, older=None):
        """`older` is another version's programs, to measure beside these."""
        self.older = older and older / "waiter"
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
        """The median seconds and the peak megabytes of each command. They take turns, so that drift hits all alike."""

        def once(command):
            running = Process([self.python, "-Sc", METER, *command], self.environment).ends(0, within=700)
            seconds, megabytes, status = running.out.split()[-3:]
            assert os.waitstatus_to_exitcode(int(status)) == code, running.err[-2000:]
            return float(seconds), float(megabytes)

        ours = [index for index, command in enumerate(commands) if self.older and self.waiter[0] in command]
        twins = [[self.older if word == self.waiter[0] else word for word in commands[index]] for index in ours]
        rounds = [[once(command) for command in (*commands, *twins)] for _ in range(runs)]
        figures = [
            (statistics.median(each[0] for each in results), max(each[1] for each in results))
            for results in zip(*rounds, strict=True)
        ]
        for index, (seconds, megabytes) in zip(ours, figures[len(commands) :], strict=True):
            ratios = figures[index][0] / seconds, figures[index][1] / megabytes
            said = f"{ratios[0]:.2f}x its {seconds:.2f} s, {ratios[1]:.2f}x its {megabytes:.0f} MB"
            row("The next, beside the older version", said, max(ratios) <= 1.1)
        return figures[: len(commands)]

    def in_turns(self, once, commands, runs):
        """The median of what `once` gives for each command. The first is the waiter's."""
        twin = [[self.older, *commands[0][1:]]] if self.older else []
        rounds = [[once(command) for command in (*commands, *twin)] for _ in range(runs)]
        figures = list(map(statistics.median, zip(*rounds, strict=True)))
        if twin:
            ratio = figures[0] / figures[-1]
            row("The next, beside the older version", f"{ratio:.2f}x its {figures[-1]:.1f}", ratio <= 1.1)
        return figures[: len(commands)]

    def again_with_the_older(self, part):
        """For a part that does not go through `measure`."""
        self.waiter[0], self.older = self.older, self.waiter[0]
        print("The older version:")
        getattr(self, part)()
        self.waiter[0], self.older = self.older, self.waiter[0]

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

    def many(self):
        where, _ = self.fill(100)
        ((hundred, _),) = self.measure([*self.waiter, *where, "-l", "app=x"])
        ((theirs, _),) = self.measure([*self.kubectl, *where, "-l", "app=x"], runs=1)
        row(
            "100 ready objects",
            f"{hundred:.2f} s; kubectl {theirs:.1f} s ({theirs / hundred:.0f}x faster)",
            theirs >= 20 * hundred,
        )
        self.thousand, names = self.fill(1000)
        results = self.measure([*self.waiter, *self.thousand, "-l", "app=x"], [*self.waiter, *self.thousand, *names])
        for way, (seconds, megabytes) in zip(("selector", "name"), results, strict=True):
            row(
                f"1,000 by {way}",
                f"{seconds:.2f} s ({seconds / hundred:.1f}x), {megabytes:.0f} MB",
                seconds <= 2.5 * hundred and megabytes <= 80,
            )
        ((seconds, megabytes),) = self.measure([*self.waiter, *self.fill(10_000)[0], "-l", "app=x"], runs=3)
        row(
            "10,000",
            f"{seconds:.2f} s ({seconds / results[0][0]:.1f}x), {megabytes:.0f} MB",
            seconds <= 10 * results[0][0] and megabytes <= 120,
        )

    def latency(self):
        namespace = self.api.namespace()
        obj = self.api.create(self.kind.object("a", namespace))

        def once(command):
            self.api.set_status(obj, unready())
            running = Process([*command, "-n", namespace, "a"], self.environment).keeps_running(2)
            began = time.perf_counter()
            self.api.set_status(obj, ready())
            assert running.popen.wait() == 0
            return (time.perf_counter() - began) * 1000

        ours, theirs = self.in_turns(once, [self.waiter, self.kubectl], runs=15)
        row("From the status write to the exit", f"{ours:.0f} ms; kubectl {theirs:.0f} ms", ours <= theirs + 50)

    def idle(self):
        def seconds_used():
            return sum(map(int, Path(f"/proc/{running.popen.pid}/stat").read_text().split()[13:15])) / os.sysconf(
                "SC_CLK_TCK"
            )

        with Proxy(self.api) as proxy:
            running = Process(
                [*self.waiter, *self.thousand, "--all", "--for=condition=Never"],
                {"KUBECONFIG": self.api.kubeconfig(server=proxy.url)},
            )
            eventually(lambda: proxy.watches)
            running.keeps_running(10)  # the diagnosis lists what may be beneath them once, and then watches it
            requests, used = len(proxy.requests), seconds_used()
            running.keeps_running(60)
            requests, share = len(proxy.requests) - requests, (seconds_used() - used) / 60
            running.popen.kill()
        row("An idle minute with 1,000", f"{requests} requests, {share:.2%} of a core", requests <= 5 and share < 0.01)
