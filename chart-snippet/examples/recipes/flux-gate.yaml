# The releases that need the CRD depend on this one: `dependsOn: [{name: gate}]`.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: gate
  namespace: prod
spec:
  interval: 30m
  chart:
    spec:
      chart: chart-snippet/gate
      sourceRef: {kind: GitRepository, name: waiter}
  dependsOn: [{name: operator}]
  install:
    strategy: {name: RetryOnFailure, retryInterval: 1m}
  values:
    waiter:
      image: {repository: registry.example.com/waiter}
      targets: [{crd: widgets.example.com, for: [served]}]
      report:
        object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: gate}
