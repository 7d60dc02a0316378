"""Changing a CRD: whether it is an upgrade, what it would lose, and what to send."""
