# Hooks, because Helm could not build ordinary templates of kinds that this same release defines.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ .Release.Name }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: "20"
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ .Release.Name }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: "21"
spec:
  secretName: {{ .Release.Name }}-tls
  dnsNames: [app.example.com]
  issuerRef:
    name: {{ .Release.Name }}
