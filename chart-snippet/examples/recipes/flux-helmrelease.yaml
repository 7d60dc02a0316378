apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: database
  namespace: flux-system
spec:
  interval: 30m
  chart:
    spec:
      chart: widget
      sourceRef: {kind: HelmRepository, name: charts}
  dependsOn:
    - name: widget-operator  # without its operator, the resource would get no status
  targetNamespace: prod
  storageNamespace: flux-system
  timeout: 22m  # more than waiter.timeout and its 30s of grace; Flux's default is 5m
  install:
    crds: CreateReplace
    strategy: {name: RetryOnFailure, retryInterval: 5m}  # remediation would uninstall, and delete the resource
  upgrade:
    crds: CreateReplace
    strategy: {name: RetryOnFailure, retryInterval: 5m}
  values:
    waiter:
      timeout: 20m
      storageNamespace: flux-system  # the same as above, for `release` and `guard`
      release: {enabled: true}
      guard: {enabled: true}
