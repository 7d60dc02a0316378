# No wildcard, and no Secret by any name.
waiter:
  release:
    by: annotations
    resources: [certificates.cert-manager.io]  # your chart's custom kinds. With none, list deployments.apps.
  guard: {enabled: false}
