"""Each kind of target as a feed: a way to read it from the cluster and judge it, for the engine to repeat."""
