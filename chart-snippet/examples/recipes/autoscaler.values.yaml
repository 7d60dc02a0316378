# Wait until an autoscaler has scaled up to its minimum, and those pods are available.
waiter:
  targets:
    - resource: horizontalpodautoscalers.autoscaling
      name: "{{ .Release.Name }}"
      for: ["cel=status.desiredReplicas >= spec.minReplicas"]
    - resource: deployments.apps
      name: "{{ .Release.Name }}"
