# A chart that includes "waiter.hook" and renders an HCP Terraform Workspace, whose first run can take 15 minutes.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: network
  namespace: prod
spec:
  interval: 30m
  chart:
    spec:
      chart: network
      sourceRef: {kind: HelmRepository, name: charts}
  dependsOn:
    - name: hcp-terraform-operator  # it brings the CRD, and writes the status
  timeout: 26m  # more than waiter.timeout and waiter.startupTimeout; Flux's default is 5m
  install:
    strategy: {name: RetryOnFailure, retryInterval: 5m}  # remediation would uninstall, and destroy the workspace
  upgrade:
    strategy: {name: RetryOnFailure, retryInterval: 5m}
  values:
    waiter:
      image: {repository: registry.example.com/waiter}
      timeout: 20m
      release:
        enabled: true
        resources: [workspaces.app.terraform.io]  # the CRD is another release's, so the chart cannot know it
      report:
        object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: network}  # for `flux events`
      # With a targetNamespace, Flux still keeps Helm's record beside the HelmRelease. Then also set
      # storageNamespace and report.object.namespace to the HelmRelease's namespace.
