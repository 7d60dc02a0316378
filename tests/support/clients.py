"""What a test of guarded data needs of a client. Flux's is in tests/flux."""

from typing import NamedTuple


class Result(NamedTuple):
    has_passed: bool
    said: str

    def passes(self, *texts):
        assert self.has_passed, self.said
        return self._says(texts)

    def fails(self, *texts):
        assert not self.has_passed, self.said
        return self._says(texts)

    def _says(self, texts):
        assert [each for each in texts if each not in self.said] == [], self.said
        return self


class HelmClient:
    keeps_lists = True

    def __init__(self, helm):
        self._helm = helm

    def deploy(self, chart, *, rolls_back=False, takes_over=False):
        flags = [self._helm.rollback_flag] * rolls_back + ["--take-ownership"] * takes_over
        return self._result(self._helm.deploy(chart, *flags))

    def uninstall(self):
        return self._result(self._helm("uninstall", "app"))

    def _result(self, process):
        done = process.ends(process.popen.wait(150))
        return Result(done.popen.returncode == 0, done.out + done.err)
