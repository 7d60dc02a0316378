organization: example
repository: example/network
oAuthTokenID: ot-example
size: small
kubectlImage: registry.example.com/kubectl:1.34  # any image that has kubectl on its PATH

waiter:
  image:
    repository: registry.example.com/waiter
  timeout: 20m  # so give Helm --timeout 25m
  rbac: {events: true}  # a wrong token shows only in an Event
  targets:
    - resource: workspaces.app.terraform.io
      name: "{{ .Release.Name }}"
