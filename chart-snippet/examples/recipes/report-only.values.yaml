# Try the hook out: it waits and says what it found, and the release passes either way.
waiter:
  reportOnly: true
  report: {events: true}  # for Flux and others that show no hook's log
