# Lay this over your own values. Argo CD keeps no Helm record.
waiter:
  release: {enabled: true, by: annotations}
  guard: {enabled: false}
  report: {jobStatus: true}  # puts the summary into the sync's result
