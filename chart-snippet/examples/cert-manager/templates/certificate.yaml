# Hooks at first, because Helm could not build ordinary templates of kinds that this same release defines.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "once.metadata" (dict "root" . "apiVersion" "cert-manager.io/v1" "kind" "Issuer" "name" .Release.Name "weight" 20) | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "once.metadata" (dict "root" . "apiVersion" "cert-manager.io/v1" "kind" "Certificate" "name" .Release.Name "weight" 21) | nindent 2 }}
spec:
  secretName: {{ .Release.Name }}-tls
  dnsNames: [app.example.com]
  issuerRef:
    name: {{ .Release.Name }}
