"""When a verdict is believed, given the server's times and what the waiter has seen."""

import math

import pytest

from waiter.readiness.freshness import LONG_AGO, Clock, History, believe
from waiter.rules.verdict import State, Timing, Verdict

NOW = 10_000.0


def belief(*verdicts, **clock):
    """They are seen a second apart, and the last one now."""
    history = None
    for age, verdict in zip(range(len(verdicts) - 1, -1, -1), verdicts, strict=True):
        history = History.after(history, verdict, NOW - age)
    return believe(verdicts[-1], history, Clock(**clock))


def verdict(state=State.READY, **timing):
    return Verdict(state, "as it is", timing=Timing(**timing))


@pytest.mark.parametrize(
    ("state", "age", "clock", "left"),
    [
        (State.READY, 20, {}, 15),
        (State.READY, 20, {"timeout": 15}, 15),
        (State.READY, LONG_AGO, {}, 0),
        (State.READY, LONG_AGO, {"offset": None}, 15),
        (State.FAILED, 20, {}, 15),
    ],
)
def test_the_time_before_the_wait_counts_only_for_a_write_that_is_long_ago(state, age, clock, left):
    found = belief(verdict(state, delay=15, began=NOW - age, steady=0), **{"offset": 0, "timeout": 300} | clock)
    assert (found.now.state, found.later.state, found.due) == (State.PENDING, state, NOW + left)


@pytest.mark.parametrize(("status", "state"), [(1, State.READY), (2, State.PENDING), (3, State.READY)])
def test_any_new_status_for_the_same_spec_is_proof(status, state):
    before, after = (verdict(unproven=True, delay=15, status=each) for each in (2, status))
    assert belief(before, after).now.state is state


@pytest.mark.parametrize(("between", "left"), [(State.READY, 13), (State.PENDING, 15), (State.FAILED, 15)])
def test_good_news_must_stand_without_a_break(between, left):
    good = verdict(stable_for=15)
    assert belief(good, verdict(between, stable_for=15), good).due == NOW + left


@pytest.mark.parametrize(("last_call", "left", "is_proven"), [(math.inf, 15, True), (NOW + 8, 8, False)])
def test_good_news_that_the_timeout_cuts_short_is_unproven_and_warned_of(last_call, left, is_proven):
    found = belief(verdict(stable_for=15), timeout=10, last_call=last_call)
    assert (found.due, found.later.proven) == (NOW + left, is_proven)
    assert ("can say ready too soon" in found.later.warning) is not is_proven
