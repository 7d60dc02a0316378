# For the chart in examples/workspace, whose run can take 15 minutes.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: network
  namespace: prod
spec:
  interval: 30m
  chart:
    spec:
      chart: workspace
      sourceRef: {kind: HelmRepository, name: charts}
  dependsOn:
    - name: hcp-terraform-operator  # it brings the CRD, and writes the status
  timeout: 25m
  # Remediation would uninstall, and so delete the Workspace. Each retry starts another apply.
  install:
    disableWait: true
    strategy: {name: RetryOnFailure, retryInterval: 30m}
  upgrade:
    disableWait: true
    strategy: {name: RetryOnFailure, retryInterval: 30m}
  values:
    waiter:
      image: {repository: registry.example.com/waiter}
      timeout: 20m
      targets: [{resource: workspaces.app.terraform.io, name: network}]
      report:
        object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: network}
