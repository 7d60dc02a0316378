"""The hook under the real Argo CD: `make test-argo`."""
