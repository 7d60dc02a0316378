"""Holds the verdicts and the one deadline, and decides when the wait is over."""
