"""The only place that talks to the API server: credentials, requests, discovery, list and watch, retry."""
