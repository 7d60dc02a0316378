# Optional under Argo CD, which shows no hook's log.
waiter:
  report: {jobStatus: true}  # puts the summary into the sync's result
