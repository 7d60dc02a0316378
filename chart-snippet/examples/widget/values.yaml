size: small

waiter:
  image:
    repository: registry.example.com/waiter
  targets:
    - resource: widgets.example.com
      name: "{{ .Release.Name }}"
