# For chart-snippet/gate: hold until a CRD that an operator creates at run time is served.
waiter:
  image: {repository: registry.example.com/waiter}
  targets:
    - {crd: widgets.example.com, for: [served]}
