cert-manager:
  crds: {enabled: true}
  startupapicheck: {enabled: false}  # the webhook stage does its job

waiter:
  image:
    repository: registry.example.com/waiter
  stages:
    webhook:
      events: [post-install, post-upgrade]
      weight: 10
      targets:
        - resource: issuers.cert-manager.io
          admits: {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: probe}, spec: {selfSigned: {}}}
    # templates/certificate.yaml comes in between, at weight 20.
    issued:
      events: [post-install, post-upgrade]
      weight: 30
      targets:
        - {resource: issuers.cert-manager.io, name: "{{ .Release.Name }}"}
        - {resource: certificates.cert-manager.io, name: "{{ .Release.Name }}"}
