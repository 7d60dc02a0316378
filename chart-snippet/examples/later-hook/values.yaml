size: small

waiter:
  image:
    repository: registry.example.com/waiter
  stages:
    crd:
      events: [post-install, post-upgrade]
      weight: -10
      targets:
        - {crd: widgets.example.com, for: [served]}
  # templates/widget.yaml comes in between, at weight -5. `targets` runs at 0.
  targets:
    - {resource: widgets.example.com, name: "{{ .Release.Name }}"}
