"""`make bench`, on one local API server."""
