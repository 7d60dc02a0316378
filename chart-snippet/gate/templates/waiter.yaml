{{- $given := .Values.waiter | default dict }}
{{- $release := $given.release | default dict }}
{{- $isOn := dig "enabled" true $given }}
{{- if and $isOn $release.enabled (not $release.name) }}
{{- fail "this gate's own release is empty: set waiter.release.name to the release that it is to wait for" }}
{{- end }}
{{- if and $isOn (eq (toString $given.preexisting) "warn") (not $release.name) }}
{{- fail "every fault comes before this gate's own release: for waiter.preexisting, set waiter.release.name" }}
{{- end }}
{{- $hooks := include "waiter.hook" . }}
{{- if and $isOn (not (contains "\nkind: " $hooks)) }}
{{- fail "this gate would wait for nothing: give waiter.targets or waiter.release, or set waiter.enabled to false" }}
{{- end }}
{{ $hooks }}
