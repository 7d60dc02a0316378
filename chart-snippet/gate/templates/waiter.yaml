{{- $hooks := include "waiter.hook" . }}
{{- if and (not (trim $hooks)) (dig "enabled" true (.Values.waiter | default dict)) }}
{{- fail "this gate would wait for nothing: give waiter.targets, or set waiter.enabled to false" }}
{{- end }}
{{ $hooks }}
