# Hold `helm uninstall` until the operator has cleared the finalizers of the release's objects.
waiter:
  stages:
    gone:
      events: [post-delete]
      timeout: 4m
      targets:
        - {resource: widgets.example.com, name: "{{ .Release.Name }}", for: [delete]}
