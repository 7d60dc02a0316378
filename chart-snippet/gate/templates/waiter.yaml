{{- $given := deepCopy (.Values.waiter | default dict) }}
{{- $release := $given.release | default dict }}
{{- $isOn := dig "enabled" (dig "waiter" "enabled" true (.Values.global | default dict)) $given }}
{{- if and $isOn $release.enabled (not $release.name) }}
{{- fail "this gate's own release is empty: set waiter.release.name to the release that it is to wait for" }}
{{- end }}
{{- if not $release.name }}
{{- $_ := set $given "release" (set $release "enabled" false) }}
{{- end }}
{{- $hooks := include "waiter.hook" (set (omit . "Values") "Values" (set (omit .Values "waiter") "waiter" $given)) }}
{{- if and $isOn (not (contains "\nkind: " $hooks)) }}
{{- fail "this gate would wait for nothing: give waiter.targets or waiter.release.name, or set waiter.enabled to false" }}
{{- end }}
{{- /* Argo CD syncs only an Application that has a diff, and hooks make none. */}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-gate" .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
data:
  values: {{ list .Chart.Version $given | toJson | sha256sum | quote }}
{{ $hooks }}
