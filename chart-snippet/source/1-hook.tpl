{{- /* The entry point: which stages there are. */ -}}

{{- define "waiter.hook" -}}
  {{- $v := include "waiter.defaults" . | fromYaml -}}
  {{- include "waiter.applyValues" (dict "root" . "into" $v) -}}
  {{- if $v.enabled -}}
    {{- $crds := dict -}}
    {{- include "waiter.findCrds" (dict "chart" . "path" "" "into" $crds) -}}
    {{- $c := dict "root" . "v" $v "crds" $crds "facts" (include "waiter.facts" . | fromJson) -}}
    {{- include "waiter.indexKinds" $c -}}
    {{- include "waiter.readOverrides" $c -}}
    {{- include "waiter.overridesForKinds" $c -}}
    {{- $before := list "pre-install" "pre-upgrade" -}}
    {{- if $v.guard.enabled -}}
      {{- include "waiter.guard" $c -}}
    {{- end -}}
    {{- if or $v.crds.auto $v.crds.compare -}}
      {{- $stage := dict "name" "crds" "place" "waiter.crds" "events" $before "weight" $v.crds.weight "timeout" $v.crds.timeout -}}
      {{- include "waiter.crdTargets" (dict "c" $c "into" $stage) -}}
      {{- include "waiter.wait" (dict "c" $c "stage" $stage) -}}
    {{- end -}}
    {{- $stage := dict "name" "prerequisites" "place" "waiter.prerequisites" "events" $before "weight" -10 -}}
    {{- include "waiter.wait" (dict "c" $c "stage" (set $stage "targets" $v.prerequisites)) -}}
    {{- $stage = dict "name" "targets" "place" "waiter.targets" "events" $v.hook.events "weight" $v.hook.weight -}}
    {{- include "waiter.wait" (dict "c" $c "stage" (merge $stage (dict "targets" $v.targets "release" $v.release.enabled))) -}}
    {{- range $name, $given := $v.stages -}}
      {{- if not (kindIs "invalid" $given) -}}
        {{- $place := printf "waiter.stages.%s" $name -}}
        {{- include "waiter.checkKeys" (dict "place" $place "given" $given "known" (list "events" "weight" "timeout" "targets")) -}}
        {{- if not (regexMatch "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" $name) -}}
          {{- fail (printf "%s: a stage's name is made of lower-case letters, digits and dashes" $place) -}}
        {{- end -}}
        {{- include "waiter.wait" (dict "c" $c "stage" (set (set $given "name" $name) "place" (print $place ".targets"))) -}}
      {{- end -}}
    {{- end -}}
    {{- include "waiter.warnings" $c -}}
  {{- end -}}
{{- end -}}
