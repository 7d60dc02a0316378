# Replaces a Job, and its RBAC, that ran:
#   kubectl wait --for=condition=Ready --timeout=180s widgets.example.com -l tier=db
waiter:
  timeout: 180s
  targets:
    - resource: widgets.example.com
      selector: tier=db
      for: [condition=Ready]
