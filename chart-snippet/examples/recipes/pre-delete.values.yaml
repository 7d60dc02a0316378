# For an operator's chart: refuse the uninstall while objects remain whose finalizers need the operator.
waiter:
  stages:
    unused:
      events: [pre-delete]
      timeout: 30s
      targets:
        - resource: widgets.example.com
          all: true
          allNamespaces: true
          for: [delete]
          crdMayBeAbsent: true
          hint: delete these first, while their operator still runs
