# Argo CD keeps no Helm record, which these two read.
waiter:
  release: {enabled: false}
  guard: {enabled: false}
  crds: {auto: false}  # it applies crds/ during the sync, which comes after the pre hooks
