# A chart that includes "waiter.hook" and renders a Widget, whose CRD and operator are another release's.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 30m
  targetNamespace: prod
  releaseName: shop
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: charts}
  dependsOn: [{name: operator}]
  timeout: 10m  # more than waiter.timeout plus the time that the pod takes to start; Flux's default is 5m
  # Flux's own wait comes first, and can use the whole timeout without saying why. The hook waits for
  # the release's workloads too, so let it decide.
  # Remediation would uninstall or roll back, and so delete the new resources. A retry does not.
  install:
    disableWait: true
    strategy: {name: RetryOnFailure, retryInterval: 5m}
  upgrade:
    disableWait: true
    strategy: {name: RetryOnFailure, retryInterval: 5m}
  rollback:
    disableWait: true
  values:
    waiter:
      image: {repository: registry.example.com/waiter}
