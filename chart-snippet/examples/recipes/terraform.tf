resource "helm_release" "operator" {
  name  = "operator"
  chart = "./operator"
}

resource "terraform_data" "widgets_served" {
  triggers_replace = [helm_release.operator.metadata]

  provisioner "local-exec" {
    command = "waiter wait crd/widgets.example.com --for=served --timeout 5m"
  }
}

# A release, because kubernetes_manifest needs the CRD already when the plan is made.
resource "helm_release" "app" {
  name       = "app"
  chart      = "./app"
  depends_on = [terraform_data.widgets_served]
}
