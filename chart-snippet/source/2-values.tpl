{{- /* Reading and checking the values. A copy of this file in a chart has no schema to do that for it. */ -}}

{{- define "waiter.checkKeys" -}}
  {{- if not (kindIs "map" .given) -}}
    {{- fail (printf "%s must be a mapping" .place) -}}
  {{- end -}}
  {{- range $key, $_ := .given -}}
    {{- if not (has $key $.known) -}}
      {{- fail (printf "%s: unknown key %q; the keys are %s" $.place $key (join ", " (sortAlpha $.known))) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* Lays `given` over `into`. Unlike in Sprig's merges, false and 0 are values, and null removes a key. */ -}}
{{- define "waiter.overlay" -}}
  {{- range $key, $value := .given -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $.into $key -}}
    {{- else if and (kindIs "map" $value) (kindIs "map" (get $.into $key)) -}}
      {{- include "waiter.overlay" (dict "given" $value "into" (get $.into $key)) -}}
    {{- else -}}
      {{- $_ := set $.into $key $value -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.applyValues" -}}
  {{- $v := .into -}}
  {{- $global := (.root.Values.global | default dict).waiter | default dict -}}
  {{- range $key, $default := dict "enabled" true "reportOnly" false -}}
    {{- $value := index $global $key -}}
    {{- if not (has (kindOf $value) (list "bool" "invalid")) -}}
      {{- fail (printf "global.waiter.%s must be true or false" $key) -}}
    {{- end -}}
    {{- $_ := set $v $key (ternary $value $default (kindIs "bool" $value)) -}}
  {{- end -}}
  {{- $given := deepCopy (.root.Values.waiter | default dict) -}}
  {{- include "waiter.checkKeys" (dict "place" "waiter" "given" $given "known" (concat (keys $v) (list "global" "preexisting"))) -}}
  {{- range $key, $value := omit $given "global" -}}
    {{- $default := get $v $key -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $given $key -}}
    {{- else if and (has (kindOf $default) (list "map" "slice" "bool")) (ne (kindOf $default) (kindOf $value)) -}}
      {{- fail (printf "waiter.%s must be like %s" $key (toJson $default)) -}}
    {{- else if has $key (list "image" "hook" "release" "crds" "guard" "uninstall" "serviceAccount" "rbac" "networkPolicy" "report") -}}
      {{- include "waiter.checkKeys" (dict "place" (print "waiter." $key) "given" $value "known" (keys $default)) -}}
    {{- end -}}
  {{- end -}}
  {{- /* In a dependency, Helm has merged the defaults already, and a key that is missing was removed with a null. */ -}}
  {{- if hasKey $given "global" -}}
    {{- range list "resources" "podSecurityContext" "securityContext" "nodeSelector" -}}
      {{- $_ := set $v . dict -}}
    {{- end -}}
  {{- end -}}
  {{- $shared := $global.image | default dict -}}
  {{- include "waiter.checkKeys" (dict "place" "global.waiter.image" "given" $shared "known" (keys $v.image)) -}}
  {{- include "waiter.overlay" (dict "given" $given "into" $v) -}}
  {{- $_ := merge $v.image $shared -}}
  {{- /* These have three values. From here on each is the text "true", "false" or "". */ -}}
  {{- range list "release.enabled" "release.workloads" "crds.compare" "guard.enabled" "rbac.diagnose" "rbac.events" -}}
    {{- $path := splitList "." . -}}
    {{- $section := get $v (first $path) -}}
    {{- $_ := set $section (last $path) (get $section (last $path) | toString) -}}
    {{- if not (has (get $section (last $path)) (list "true" "false" "")) -}}
      {{- fail (printf "waiter.%s must be true or false, or be left empty" .) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* `duration` in whole seconds, rounded up */ -}}
{{- define "waiter.seconds" -}}
  {{- $written := .duration | toJson | trimAll "\"" -}}
  {{- $number := "([0-9]+[.]?[0-9]*|[.][0-9]+)" -}}
  {{- $part := print $number "(ns|us|µs|ms|s|m|h)" -}}
  {{- if regexMatch (printf "^%s$" $number) $written -}}
    {{- $written = print $written "s" -}}
  {{- else if not (regexMatch (printf "^(%s)+$" $part) $written) -}}
    {{- fail (printf "%s: %q is not a duration; write it like 90s, 5m or 1h30m" .place $written) -}}
  {{- end -}}
  {{- $units := dict "ns" 1e-9 "us" 1e-6 "µs" 1e-6 "ms" 1e-3 "s" 1 "m" 60 "h" 3600 -}}
  {{- $seconds := 0.0 -}}
  {{- range regexFindAll $part $written -1 -}}
    {{- $seconds = addf $seconds (mulf (regexFind $number .) (get $units (regexFind "[^0-9.]+" .))) -}}
  {{- end -}}
  {{- ceil $seconds | int64 -}}
{{- end -}}

{{- /* `text`, rendered if it is a template */ -}}
{{- define "waiter.render" -}}
  {{- $text := ternary .text (toJson .text) (kindIs "string" .text) -}}
  {{- if contains "{{" $text }}{{ tpl $text .root }}{{ else }}{{ $text }}{{ end -}}
{{- end -}}

{{- /* One value or a list of them, as a JSON list */ -}}
{{- define "waiter.list" -}}
  {{- ternary . (compact (list .)) (kindIs "slice" .) | toJson -}}
{{- end -}}

{{- define "waiter.image" -}}
  {{- $image := dict -}}
  {{- range $key := list "registry" "repository" "tag" "digest" -}}
    {{- $_ := set $image $key (include "waiter.render" (dict "text" (get $.v.image $key | default "") "root" $.root)) -}}
  {{- end -}}
  {{- $name := required "waiter.image.repository (or global.waiter.image.repository) must name the waiter image in your registry" $image.repository -}}
  {{- with $image.registry }}{{ trimSuffix "/" . }}/{{ end }}{{ $name -}}
  {{- with $image.digest }}@{{ . }}{{ else }}:{{ $image.tag | default (include "waiter.version" .) }}{{ end -}}
{{- end -}}

{{- define "waiter.pullSecrets" -}}
  {{- $secrets := list -}}
  {{- range .v.image.pullSecrets | default (get (.root.Values.global | default dict) "imagePullSecrets" | default list) -}}
    {{- $given := ternary . (dict "name" .) (kindIs "map" .) -}}
    {{- with include "waiter.render" (dict "text" $given.name "root" $.root) -}}
      {{- $secrets = append $secrets (dict "name" .) -}}
    {{- end -}}
  {{- end -}}
  {{- toJson $secrets -}}
{{- end -}}
