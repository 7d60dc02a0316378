# Helm does not track a hook, and deletes and recreates it on each upgrade: not for resources that hold data.
apiVersion: example.com/v1
kind: Widget
metadata:
  name: {{ .Release.Name }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: "-5"
spec:
  size: small
