"""When a verdict is believed, given the server's times and what the waiter has seen."""

import math

import pytest

from waiter.base.timing import LONG_AGO
from waiter.readiness.belief import Clock, resolve
from waiter.rules.holds import Hold, HoldPolicy, Settle
from waiter.rules.verdict import State, Verdict

NOW = 10_000.0
GOOD, BAD = Verdict(State.READY, "as it is"), Verdict(State.PENDING, "not yet")


def belief(*verdicts, **clock):
    """They are seen a second apart, and the last one now."""
    found = None
    for age, verdict in zip(range(len(verdicts) - 1, -1, -1), verdicts, strict=True):
        found = resolve(verdict, found and found.memory, NOW - age, Clock(**{"offset": 0} | clock))
    return found


def unproven(age, spec=1):
    return GOOD.held(Settle(15).hold(HoldPolicy("unproven"), "it must settle for", spec, NOW - age))


def too_soon(seconds=15):
    return GOOD.held(Hold(HoldPolicy("too soon"), "it can say so too soon", seconds, least=0))


@pytest.mark.parametrize(
    ("age", "clock", "left"),
    [(20, {}, 15), (20, {"timeout": 15}, 15), (LONG_AGO - 4, {}, 5), (2 * LONG_AGO, {"offset": None}, 15)],
)
def test_the_time_before_the_wait_counts_only_for_a_write_that_is_long_ago(age, clock, left):
    found = belief(unproven(age), **clock)
    assert (found.now.state, found.later.state, found.due) == (State.PENDING, State.READY, NOW + left)


def test_a_change_that_was_seen_outweighs_an_old_time():
    assert belief(unproven(2 * LONG_AGO)).now.state is State.READY
    assert belief(unproven(2 * LONG_AGO), unproven(2 * LONG_AGO, spec=2)).due == NOW + 15


@pytest.mark.parametrize(("between", "left"), [(too_soon(), 13), (BAD, 15)])
def test_a_hold_starts_again_after_a_verdict_without_it(between, left):
    assert belief(too_soon(), between, too_soon()).due == NOW + left


def test_holds_run_side_by_side_and_the_longest_gives_the_reason():
    found = belief(unproven(0).held(*too_soon(20).holds))
    assert (found.due, found.now.reason) == (NOW + 20, "as it is; it can say so too soon")


@pytest.mark.parametrize(("last_call", "left", "is_proven"), [(math.inf, 15, True), (NOW + 8, 8, False)])
def test_good_news_that_the_timeout_cuts_short_is_unproven_and_warned_of(last_call, left, is_proven):
    found = belief(too_soon(), timeout=10, last_call=last_call)
    assert (found.due, found.later.proven) == (NOW + left, is_proven)
    assert ("the timeout cut this short" in found.later.warning) is not is_proven


def test_good_news_in_the_last_quarter_of_the_timeout_must_stand_for_the_whole_hold():
    assert belief(BAD, too_soon(), timeout=80, last_call=NOW + 10).due == NOW + 15


@pytest.mark.parametrize(
    ("asked_for", "timeout", "left"), [(None, 240, 30), (None, 30, 28), (None, 10, 20), (30, 30, 30)]
)
def test_a_short_timeout_cuts_only_the_default_settle_and_not_below_a_restart(asked_for, timeout, left):
    held = GOOD.held(Settle.choose(asked_for).hold(HoldPolicy("unproven"), "it must settle for", 1, NOW))
    assert belief(held, timeout=timeout, last_call=NOW + timeout - 2).due == NOW + left
