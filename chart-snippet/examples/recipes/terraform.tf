# `gate` is a copy of chart-snippet/gate.
locals {
  app_values = []
  # Changes whenever the app does. Without it, Terraform would skip the gate.
  app_digest = sha256(jsonencode([local.app_values, [for name in fileset("app", "**") : filesha256("app/${name}")]]))
}

resource "helm_release" "operator" {
  name  = "operator"
  chart = "./operator"
}

resource "helm_release" "gate" {
  name       = "gate"
  chart      = "./gate"
  values     = [file("gate.values.yaml")]
  depends_on = [helm_release.operator]
  atomic     = true # so that the next apply tries a failed gate again

  set = [
    { name = "waiter.annotations.waiter/follows", value = local.app_digest, type = "string" },
    # Terraform shows no hook's log. This puts the reason into its error.
    { name = "waiter.report.jobStatus", value = "true", type = "auto" },
  ]
}

# A release, because kubernetes_manifest needs the CRD already when the plan is made.
resource "helm_release" "app" {
  name       = "app"
  chart      = "./app"
  values     = local.app_values
  depends_on = [helm_release.gate]
}
