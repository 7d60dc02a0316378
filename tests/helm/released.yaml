# Each targets document and each set of values that a released version has shown. Add to these, and change none.
---
waiter:
  image: {repository: registry.example.com/waiter}
  targets:
    - {resource: widgets.example.com, name: "{{ .Release.Name }}"}
---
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
    issued:
      events: [post-install, post-upgrade]
      weight: 30
      targets:
        - {resource: issuers.cert-manager.io, name: "{{ .Release.Name }}"}
        - {resource: certificates.cert-manager.io, name: "{{ .Release.Name }}"}
---
waiter:
  image:
    repository: registry.example.com/waiter
  stages:
    crd:
      events: [post-install, post-upgrade]
      weight: -10
      targets:
        - {crd: widgets.example.com, for: [served]}
  targets:
    - {resource: widgets.example.com, name: "{{ .Release.Name }}"}
---
waiter:
  release: {enabled: false}
  guard: {enabled: false}
  crds: {auto: false}
---
waiter:
  timeout: 180s
  targets:
    - resource: widgets.example.com
      selector: tier=db
      for: [condition=Ready]
---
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
---
waiter:
  image:
    repository: registry.example.com/waiter
  targets:
    - resource: widgets.example.com
      name: "{{ .Release.Name }}"
---
waiter:
  timeout: 10m
  prerequisites:
    - {crd: certificates.cert-manager.io, for: [served]}
  targets:
    - {resource: certificates.cert-manager.io, name: "{{ .Release.Name }}-tls"}
    - {resource: clusterissuers.cert-manager.io, name: letsencrypt, scope: Cluster}
  stages:
    restored:
      events: [post-rollback]
      timeout: 2m
      targets:
        - {resource: deployments.apps, selector: "app={{ .Release.Name }}"}
---
waiter:
  release:
    enabled: true
    resources:
      - certificates.cert-manager.io
      - {resource: clusterissuers.cert-manager.io, scope: Cluster}
    apiGroups: [monitoring.coreos.com]
---
targets:
  - crd: certificates.cert-manager.io
    for: [served]
    versions: [v1]
    fields: [spec.secretTemplate, spec.additionalOutputFormats.type]
    schemas:
      v1: {spec: {keystores: {jks: {}, pkcs12: {}}}}
---
waiter:
  crds: {compare: true}
---
targets:
  - resource: issuers.cert-manager.io
    admits: {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: probe}, spec: {selfSigned: {}}}
---
waiter:
  guard:
    enabled: true
    allowDelete: [obsolete.example.com]
---
timeout: 20m
stableFor: 5s
settle: 15s
targets:
  - crd: certificates.cert-manager.io
    versions: [v1]
    fields: [spec.secretTemplate]
  - resource: certificates.cert-manager.io
    name: web
    namespace: prod
  - resource: workspaces.app.terraform.io
    selector: app=infra
    minCount: 2
    for: ["jsonpath={.status.runStatus}=applied"]
    failOn: ["jsonpath={.status.runStatus}=errored"]
healthCheckExprs:
  - apiVersion: example.com/v1
    kind: Widget
    current: status.phase == 'Up'
    failed: status.phase == 'Broken'
---
waiter:
  image: {repository: registry.example.com/waiter}
  release:
    enabled: true
    resources: [widgets.example.com]
  owned: true
---
waiter:
  image: {repository: registry.example.com/waiter}
  targets:
    - {crd: widgets.example.com, for: [served]}
---
waiter:
  stages:
    gone:
      events: [post-delete]
      timeout: 4m
      targets:
        - {resource: widgets.example.com, name: "{{ .Release.Name }}", for: [delete]}
---
waiter:
  reportOnly: true
  report: {events: true}
---
waiter:
  hook:
    events: [post-install, post-upgrade, post-rollback]
---
waiter:
  release: {enabled: true, apiGroups: [postgresql.cnpg.io, external-secrets.io]}
  overrides:
    - resource: scheduledbackups.postgresql.cnpg.io
      skip: true
    - resource: externalsecrets.external-secrets.io
      name: optional-key
      optional: true
    - resource: poolers.postgresql.cnpg.io
      for: [create]
---
waiter:
  image: {registry: "{{ .Values.global.imageRegistry }}", repository: tools/waiter}
  podSpec:
    hostNetwork: true
    volumes: [{name: trust, configMap: {name: trust}}]
    containers: [{name: waiter, volumeMounts: [{name: trust, mountPath: /trust}]}]
---
waiter:
  owned: true
  targets:
    - {resource: dragonflies.dragonflydb.io, name: cache}
---
waiter:
  unknown: fail
  targets:
    - {resource: widgets.example.com, name: a, unknown: pass}
---
timeout: 20m
stableFor: 5s
settle: 15s
unknown: wait
owned: false
reportOnly: false
report: {events: true, job: my-job}
overrides:
  - {resource: workspaces.app.terraform.io, name: sandbox, skip: true}
targets:
  - crd: certificates.cert-manager.io
    versions: [v1]
    fields: [spec.secretTemplate]
  - resource: certificates.cert-manager.io
    name: web
    namespace: prod
  - resource: workspaces.app.terraform.io
    selector: app=infra
    minCount: 2
    for: ["jsonpath={.status.runStatus}=applied"]
    failOn: ["jsonpath={.status.runStatus}=errored"]
healthCheckExprs:
  - apiVersion: example.com/v1
    kind: Widget
    current: status.phase == 'Up'
    failed: status.phase == 'Broken'
---
waiter:
  report:
    object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: shop, namespace: flux-system}
    jobStatus: true
---
waiter:
  release: {enabled: true, by: annotations}
  guard: {enabled: false}
  report: {jobStatus: true}
---
waiter:
  targets:
    - resource: horizontalpodautoscalers.autoscaling
      name: "{{ .Release.Name }}"
      for: ["cel=status.desiredReplicas >= spec.minReplicas"]
    - resource: deployments.apps
      name: "{{ .Release.Name }}"
---
waiter:
  targets:
    - resource: endpoints
      name: "{{ .Release.Name }}"
      for: ["jsonpath={.subsets[0].addresses[0].ip}"]
      hint: no ready pod matches the Service's selector
---
waiter:
  image:
    repository: registry.example.com/waiter
  timeout: 20m
  rbac: {events: true}
  targets:
    - resource: workspaces.app.terraform.io
      name: "{{ .Release.Name }}"
---
waiter:
  targets:
    - {resource: certificates.cert-manager.io, name: "{{ .Release.Name }}-tls"}
    - {resource: clusterissuers.cert-manager.io, name: letsencrypt, scope: Cluster}
    - {resource: deployments.apps, selector: "app={{ .Release.Name }}"}
---
waiter:
  release: {enabled: true, apiGroups: [postgresql.cnpg.io]}
  overrides:
    - resource: scheduledbackups.postgresql.cnpg.io
      skip: true
    - resource: poolers.postgresql.cnpg.io
      name: ro
      for: [create]
---
waiter:
  timeout: 10m
  prerequisites:
    - {crd: certificates.cert-manager.io, for: [served]}
  targets:
    - {resource: certificates.cert-manager.io, name: "{{ .Release.Name }}-tls"}
  stages:
    restored:
      events: [post-rollback]
      timeout: 2m
      targets:
        - {resource: deployments.apps, selector: "app={{ .Release.Name }}"}
---
waiter:
  release: {enabled: true, name: app, resources: [widgets.example.com]}
---
waiter:
  overrides:
    - resource: widgets.example.com
      like:
        - {phase: Cruise, members: {up: 3, wanted: 3}}
---
waiter:
  release: {enabled: true, resources: [prometheusrules.monitoring.coreos.com]}
  overrides:
    - resource: prometheusrules.monitoring.coreos.com
      for: ["cel=size(status.bindings) > 0 && status.bindings.all(b, b.conditions.exists(c, c.type == 'Accepted' && c.status == 'True'))"]
---
timeout: 20m
stableFor: 5s
settle: 15s
unknown: wait
owned: false
giveUpAfter: 3m
preexisting: wait
reportOnly: false
report: {events: true, job: my-job}
overrides:
  - {resource: workspaces.app.terraform.io, name: sandbox, skip: true}
targets:
  - crd: certificates.cert-manager.io
    versions: [v1]
    fields: [spec.secretTemplate]
  - resource: certificates.cert-manager.io
    name: web
    namespace: prod
  - resource: workspaces.app.terraform.io
    selector: app=infra
    minCount: 2
    for: ["jsonpath={.status.runStatus}=applied"]
    failOn: ["jsonpath={.status.runStatus}=errored"]
healthCheckExprs:
  - apiVersion: example.com/v1
    kind: Widget
    current: status.phase == 'Up'
    failed: status.phase == 'Broken'
---
waiter:
  release: {enabled: true, resources: [widgets.example.com]}
  reportOnly: true
---
waiter:
  release: {enabled: true, resources: [widgets.example.com], workloads: true}
  owned: true
  giveUpAfter: 3m
  preexisting: warn
