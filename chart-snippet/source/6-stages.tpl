{{- /* One stage: its arguments, its document and its permissions. */ -}}

{{- /* Unique to the namespace, the release, the chart or subchart, and the stage, however much is cut off. */ -}}
{{- define "waiter.name" -}}
  {{- $root := .c.root -}}
  {{- $hash := list $root.Release.Namespace $root.Release.Name $root.Template.BasePath .stage.place | toJson | sha256sum | trunc 8 -}}
  {{- $readable := printf "%s-waiter-%s" (trunc 30 $root.Release.Name | trimAll "-.") .stage.name | replace "." "-" -}}
  {{- printf "%s-%s" (trunc 54 $readable | trimAll "-") $hash -}}
{{- end -}}

{{- define "waiter.wait" -}}
  {{- $c := .c -}}
  {{- $stage := .stage -}}
  {{- if or $stage.targets $stage.release -}}
    {{- $name := include "waiter.name" . -}}
    {{- $_ := set $stage "grants" dict -}}
    {{- $_ := set $stage "beneath" dict -}}
    {{- $_ := set $stage "watches" dict -}}
    {{- $_ := set $stage "args" (list "wait" "--configmap" $name) -}}
    {{- if kindIs "invalid" $stage.timeout -}}
      {{- $_ := set $stage "timeout" $c.v.timeout -}}
    {{- end -}}
    {{- include "waiter.grant" (dict "grants" $stage.grants "namespace" $c.root.Release.Namespace "resource" "configmaps" "verbs" "get" "name" $name) -}}
    {{- $isOfCrds := eq $stage.place "waiter.crds" -}}
    {{- /* The targets for crds/ are the chart's own work, and need no permission. */ -}}
    {{- range $index, $target := ternary list ($stage.targets | default list) $isOfCrds -}}
      {{- $one := dict "c" $c "stage" $stage "target" $target "place" (printf "%s[%d]" $stage.place $index) -}}
      {{- include "waiter.checkTarget" $one -}}
      {{- include "waiter.targetGrants" $one -}}
    {{- end -}}
    {{- $document := dict "timeout" $stage.timeout "targets" ($stage.targets | default list) -}}
    {{- if $stage.release -}}
      {{- include "waiter.release" (dict "c" $c "stage" $stage "document" $document) -}}
    {{- end -}}
    {{- if eq $stage.place "waiter.targets" -}}
      {{- include "waiter.preexisting" (dict "c" $c "stage" $stage "document" $document) -}}
    {{- end -}}
    {{- if $c.v.reportOnly -}}
      {{- $_ := set $stage "args" (append $stage.args "--report-only") -}}
      {{- $_ := set $stage "alwaysLog" true -}}
    {{- end -}}
    {{- include "waiter.report" (dict "c" $c "stage" $stage "job" $name "document" $document) -}}
    {{- if $isOfCrds -}}
      {{- $_ := set $stage "document" (toJson $document) -}}
    {{- else -}}
      {{- include "waiter.settings" (dict "c" $c "stage" $stage "into" $document) -}}
      {{- $_ := set $stage "document" (toPrettyJson $document) -}}
    {{- end -}}
    {{- if gt (len $stage.document) 1000000 -}}
      {{- fail (printf "%s: %d bytes is more than a ConfigMap holds; split the targets into stages, or use waiter.crds.exclude" $stage.place (len $stage.document)) -}}
    {{- end -}}
    {{- include "waiter.resources" . -}}
  {{- end -}}
{{- end -}}

{{- /* Adds the settings that all stages share to the document `into`. */ -}}
{{- define "waiter.settings" -}}
  {{- $v := .c.v -}}
  {{- $given := dict -}}
  {{- range $key, $value := pick $v "stableFor" "settle" "unknown" "owned" "giveUpAfter" -}}
    {{- if ne (toString $value) "" -}}
      {{- $_ := set $given $key $value -}}
    {{- end -}}
  {{- end -}}
  {{- include "waiter.checkShapes" (dict "place" "waiter" "given" $given "shapes" .c.facts.settings) -}}
  {{- include "waiter.overlay" (dict "given" $given "into" .into) -}}
  {{- $timeout := include "waiter.seconds" (dict "place" (print "waiter: the timeout of " .stage.name) "duration" .stage.timeout) | int -}}
  {{- $stableFor := include "waiter.seconds" (dict "place" "waiter.stableFor" "duration" ($v.stableFor | default 0)) | int -}}
  {{- if and $timeout (ge $stableFor $timeout) -}}
    {{- fail (printf "waiter.stableFor (%v) must be less than the timeout of %s (%v), or the wait can never pass" $v.stableFor .stage.name .stage.timeout) -}}
  {{- end -}}
  {{- range $index, $check := $v.healthCheckExprs -}}
    {{- $place := printf "waiter.healthCheckExprs[%d]" $index -}}
    {{- include "waiter.checkShapes" (dict "place" $place "given" $check "shapes" $.c.facts.healthCheck) -}}
    {{- if not (and $check.apiVersion $check.current) -}}
      {{- fail (printf "%s needs apiVersion and current" $place) -}}
    {{- end -}}
    {{- $_ := set $.into "healthCheckExprs" $v.healthCheckExprs -}}
  {{- end -}}
  {{- with include "waiter.overridesOf" . | fromJsonArray -}}
    {{- $_ := set $.into "overrides" . -}}
  {{- end -}}
{{- end -}}

{{- /* A stage gets the overrides for its own types. The main one also gets those that no stage has, and warns of them. */ -}}
{{- define "waiter.overridesOf" -}}
  {{- $own := dict -}}
  {{- $elsewhere := dict -}}
  {{- $others := .c.v.prerequisites | default list -}}
  {{- range compact (values .c.v.stages) -}}
    {{- $others = concat $others (.targets | default list) -}}
  {{- end -}}
  {{- range .stage.targets -}}
    {{- $_ := set $own (.resource | default $.c.facts.crds) true -}}
  {{- end -}}
  {{- range ternary list $others (not (empty .stage.release)) -}}
    {{- if kindIs "map" . -}}
      {{- $_ := set $elsewhere (.resource | default $.c.facts.crds | toString) true -}}
    {{- end -}}
  {{- end -}}
  {{- $chosen := list -}}
  {{- range .c.v.overrides -}}
    {{- if or (hasKey $own .resource) (and (eq $.stage.place "waiter.targets") (not (hasKey $elsewhere .resource))) -}}
      {{- $chosen = append $chosen . -}}
    {{- end -}}
  {{- end -}}
  {{- toJson $chosen -}}
{{- end -}}

{{- define "waiter.guard" -}}
  {{- $guard := .v.guard -}}
  {{- $args := list "guard" "--timeout" (include "waiter.seconds" (dict "place" "waiter.guard.timeout" "duration" $guard.timeout)) -}}
  {{- range $guard.allowDelete -}}
    {{- $args = append $args (print "--allow-delete=" .) -}}
  {{- end -}}
  {{- $stage := dict "name" "guard" "place" "waiter.guard" "events" (list "pre-upgrade") "weight" -30 "timeout" $guard.timeout "args" $args "grants" dict -}}
  {{- /* The last deployed record can be any earlier one, and the CRDs that the chart has dropped cannot be named. */ -}}
  {{- include "waiter.records" (dict "c" . "stage" $stage "first" (max 1 (sub .root.Release.Revision 2000)) "last" .root.Release.Revision) -}}
  {{- include "waiter.grant" (dict "grants" $stage.grants "namespace" "" "resource" .facts.crds "verbs" "get") -}}
  {{- /* Its document says where to report, and the ConfigMap itself shows who runs the hook. */ -}}
  {{- $name := include "waiter.name" (dict "c" . "stage" $stage) -}}
  {{- $document := dict "timeout" $guard.timeout -}}
  {{- include "waiter.report" (dict "c" . "stage" $stage "job" $name "document" $document) -}}
  {{- include "waiter.grant" (dict "grants" $stage.grants "namespace" .root.Release.Namespace "resource" "configmaps" "verbs" "get" "name" $name) -}}
  {{- $_ := set $stage "args" (concat $stage.args (list "--configmap" $name)) -}}
  {{- $_ := set $stage "document" (toJson $document) -}}
  {{- include "waiter.resources" (dict "c" . "stage" (set $stage "alwaysLog" true)) -}}
{{- end -}}
