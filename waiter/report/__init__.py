"""What the waiter says: log events, the summary, JSON and the termination message."""
