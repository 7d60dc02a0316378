"""The graph of owners, and what verdicts take from it: workloads, Leases, giving up and old faults."""
