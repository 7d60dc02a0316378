# `gate` is a copy of chart-snippet/gate.
resource "helm_release" "operator" {
  name  = "operator"
  chart = "./operator"
}

resource "helm_release" "gate" {
  name       = "gate"
  chart      = "./gate"
  values     = [file("gate.values.yaml")]
  depends_on = [helm_release.operator]

  # Terraform shows no hook's log. This puts the reason into its error.
  set = [{ name = "waiter.report.jobStatus", value = "true" }]
}

# A release, because kubernetes_manifest needs the CRD already when the plan is made.
resource "helm_release" "app" {
  name       = "app"
  chart      = "./app"
  depends_on = [helm_release.gate]
}
