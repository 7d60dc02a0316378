# Wait until a Service has a ready endpoint. A selector that matches no pod then fails the release.
waiter:
  targets:
    - resource: endpoints
      name: "{{ .Release.Name }}"  # the Service's
      for: ["jsonpath={.subsets[0].addresses[0].ip}"]
      hint: no ready pod matches the Service's selector
