# For Flux: adds the hook to a chart that is in someone else's Git repository, at charts/shop.
# The GitRepository `waiter` is your copy of this repository.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: shop
  namespace: prod
spec:
  interval: 30m
  url: https://git.example.com/shop.git
  ref: {branch: main}
  include:
    - repository: {name: waiter}
      fromPath: chart-snippet/templates/_waiter.tpl
      toPath: charts/shop/templates/waiter/_waiter.tpl
    - repository: {name: waiter}
      fromPath: chart-snippet/examples/widget/templates/waiter.yaml
      toPath: charts/shop/templates/waiter/waiter.yaml
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: prod
spec:
  interval: 30m
  timeout: 10m
  chart:
    spec:
      chart: charts/shop
      sourceRef: {kind: GitRepository, name: shop}
  values:
    waiter:
      image: {repository: registry.example.com/waiter}
