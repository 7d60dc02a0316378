"""The verdict on an object that stands for another, as an OLM Subscription does for what it installs."""

from dataclasses import replace

from waiter.rules.verdict import Named, State, Verdict


def with_the_other(own: Verdict, named: Named, other: Verdict | None) -> Verdict:
    """`other` is None if there is no such object."""
    if other and other.state is State.READY:
        return replace(own, reason=f"{own.reason}; its {named.kind} {named.name} is ready")
    said = f"is not ready: {other.reason}" if other else "does not exist"
    reason = f"{own.reason}, but its {named.kind} {named.name} {said}"
    return replace(own, state=State.PENDING, reason=reason, expected=f"its {named.kind} ready")
