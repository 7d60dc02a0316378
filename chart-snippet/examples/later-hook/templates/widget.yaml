apiVersion: example.com/v1
kind: Widget
metadata:
  {{- include "once.metadata" (dict "root" . "apiVersion" "example.com/v1" "kind" "Widget" "name" .Release.Name "weight" -5) | nindent 2 }}
spec:
  size: {{ .Values.size }}
