{{- /* Targets and overrides. What the waiter would refuse is refused here, before anything is applied. */ -}}

{{- /* Renders the names in `given`, in place. */ -}}
{{- define "waiter.renderNames" -}}
  {{- range $key, $value := pick .given "crd" "name" "namespace" "selector" "fieldSelector" -}}
    {{- if not (kindIs "string" $value) -}}
      {{- fail (printf "%s: %s must be text; put it in quotes" $.place $key) -}}
    {{- else if contains "{{" $value -}}
      {{- $_ := set $.given $key (tpl $value $.c.root) -}}
      {{- if and (not (get $.given $key)) (has $key (list "crd" "name" "namespace")) -}}
        {{- fail (printf "%s: %s %q comes out empty" $.place $key $value) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- if and .given.namespace (not (regexMatch .c.facts.patterns.namespace .given.namespace)) -}}
    {{- fail (printf "%s: %q is not the name of a namespace" .place .given.namespace) -}}
  {{- end -}}
  {{- if hasKey .given "name" -}}
    {{- if or (has .given.name (list "." "..")) (not (regexMatch .c.facts.patterns.name .given.name)) -}}
      {{- fail (printf "%s: %q is not the name of an object" .place .given.name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* Checks `for` and `failOn` of `given`, a target or an override. */ -}}
{{- define "waiter.checkRules" -}}
  {{- $goal := include "waiter.list" .given.for | fromJsonArray -}}
  {{- $failOn := include "waiter.list" .given.failOn | fromJsonArray -}}
  {{- range .given.like -}}
    {{- if not (and (kindIs "map" .) .) -}}
      {{- fail (printf "%s: each example in like must be a status, as `waiter learn` prints it" $.place) -}}
    {{- end -}}
  {{- end -}}
  {{- $keywords := "^(?i)\\s*(create|delete|served)\\s*$" -}}
  {{- range $rule := concat $goal $failOn | toStrings -}}
    {{- if regexMatch $keywords $rule -}}
      {{- if has $rule $failOn -}}
        {{- fail (printf "%s: %s is only something to wait for, and not for failOn" $.place $rule) -}}
      {{- else if and (eq (lower $rule | trim) "delete") (gt (len (uniq $goal)) 1) -}}
        {{- fail (printf "%s: delete cannot hold together with another rule" $.place) -}}
      {{- else if and (eq (lower $rule | trim) "served") (not $.isCrd) -}}
        {{- fail (printf "%s: served is only for CRDs" $.place) -}}
      {{- end -}}
    {{- else if not (regexMatch "^(?is)\\s*(condition|jsonpath|cel)=.+$" $rule) -}}
      {{- fail (printf "%s: %q is not a rule; the forms are condition=, jsonpath=, cel=, create, delete and served" $.place $rule) -}}
    {{- else if regexMatch "^(?is)\\s*condition=.*," $rule -}}
      {{- fail (printf "%s: a rule names one condition, and %q names several; to stop at a failure, use failOn" $.place $rule) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* Checks one `target`, and renders its names in place. */ -}}
{{- define "waiter.checkTarget" -}}
  {{- $t := .target -}}
  {{- include "waiter.checkShapes" (dict "place" .place "given" $t "shapes" .c.facts.target) -}}
  {{- include "waiter.renderNames" (dict "c" .c "place" .place "given" $t) -}}
  {{- $selects := or $t.selector $t.fieldSelector $t.all $t.allNamespaces -}}
  {{- $ways := compact (list $t.crd $t.name $t.admits $selects) -}}
  {{- if or (eq (empty $t.crd) (empty $t.resource)) (ne 1 (len $ways)) -}}
    {{- fail (printf "%s needs either crd, or resource with one of name, selector, all and admits" .place) -}}
  {{- end -}}
  {{- if and (hasKey $t "minCount") (not $selects) -}}
    {{- fail (printf "%s: minCount is only for a selector or all: true" .place) -}}
  {{- end -}}
  {{- $isCrd := eq ($t.resource | default .c.facts.crds) .c.facts.crds -}}
  {{- $name := $t.crd | default $t.name -}}
  {{- if and $isCrd $name (not (regexMatch .c.facts.patterns.crd $name)) -}}
    {{- fail (printf "%s: %q is not the name of a CRD; write it like certificates.cert-manager.io" .place $name) -}}
  {{- end -}}
  {{- if and (or $t.versions $t.fields $t.schemas) (not $isCrd) -}}
    {{- fail (printf "%s: versions and fields are only for CRDs" .place) -}}
  {{- end -}}
  {{- include "waiter.checkRules" (dict "place" .place "given" $t "isCrd" $isCrd) -}}
  {{- with $t.admits -}}
    {{- $metadata := ternary .metadata dict (kindIs "map" .metadata) -}}
    {{- if or $t.for $t.failOn $t.like -}}
      {{- fail (printf "%s: admits cannot be combined with for, failOn or like" $.place) -}}
    {{- else if not (and .apiVersion .kind (or $metadata.name $metadata.generateName)) -}}
      {{- fail (printf "%s: admits must be a whole object, with apiVersion, kind and metadata.name" $.place) -}}
    {{- end -}}
    {{- include "waiter.renderNames" (dict "c" $.c "place" $.place "given" $metadata) -}}
  {{- end -}}
{{- end -}}

{{- /* The `owned` of a kind in release.resources goes beneath each override of that kind, so that it shadows none. */ -}}
{{- define "waiter.overridesForKinds" -}}
  {{- range $kind := .v.release.resources -}}
    {{- if and (kindIs "map" $kind) (kindIs "bool" $kind.owned) -}}
      {{- $isCovered := false -}}
      {{- range $.v.overrides -}}
        {{- if eq .resource $kind.resource -}}
          {{- $_ := set . "owned" (ternary .owned $kind.owned (hasKey . "owned")) -}}
          {{- $isCovered = or $isCovered (not (or .name .namespace)) -}}
        {{- end -}}
      {{- end -}}
      {{- if not $isCovered -}}
        {{- $_ := set $.v "overrides" (append $.v.overrides (pick $kind "resource" "owned")) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.readOverrides" -}}
  {{- range $index, $override := .v.overrides -}}
    {{- $place := printf "waiter.overrides[%d]" $index -}}
    {{- include "waiter.checkShapes" (dict "place" $place "given" $override "shapes" $.facts.override) -}}
    {{- include "waiter.renderNames" (dict "c" $ "place" $place "given" $override) -}}
    {{- if not $override.resource -}}
      {{- fail (printf "%s needs a resource" $place) -}}
    {{- else if not (omit $override "resource" "name" "namespace") -}}
      {{- fail (printf "%s changes nothing; give skip, optional, for or another setting" $place) -}}
    {{- end -}}
    {{- $_ := include "waiter.scope" (dict "c" $ "place" $place "resource" $override.resource) -}}
    {{- include "waiter.checkRules" (dict "place" $place "given" $override "isCrd" (eq $override.resource $.facts.crds)) -}}
  {{- end -}}
{{- end -}}

{{- /*
Fills `into` with what an object with these `settings` needs read: `read` for itself, `leases`, `workloads` while `owned`
is unset, and `owned` for all that is beneath it.
*/ -}}
{{- define "waiter.needs" -}}
  {{- $goal := include "waiter.list" .settings.for | fromJsonArray | join " " | lower | trim -}}
  {{- $owned := ternary .settings.owned .c.v.owned (hasKey .settings "owned") | toString -}}
  {{- $isWaitedFor := and (not .settings.skip) (not .settings.optional) (ne $goal "delete") -}}
  {{- $readsStatus := and $isWaitedFor (ne $goal "create") -}}
  {{- $_ := set .into "read" (or .into.read (not .settings.skip)) -}}
  {{- $_ := set .into "leases" (or .into.leases $readsStatus) -}}
  {{- $_ := set .into "workloads" (or .into.workloads (and $readsStatus (eq $owned ""))) -}}
  {{- $_ := set .into "owned" (or .into.owned (and $isWaitedFor (eq $owned "true"))) -}}
{{- end -}}

{{- /*
Lays the first override that covers all of `resource` `name` in `namespace` over `into`, and leaves `needs` there: those
of these objects, and of the ones that earlier overrides have taken. With no `name` it is about every object, and with no
`namespace` about every namespace.
*/ -}}
{{- define "waiter.applyOverrides" -}}
  {{- $isCovered := false -}}
  {{- $needs := dict -}}
  {{- range $override := .c.v.overrides -}}
    {{- $name := $override.name | default "" -}}
    {{- $namespace := $override.namespace | default "" -}}
    {{- $coversAll := and (has $name (list "" $.name)) (has $namespace (list "" $.namespace)) -}}
    {{- $coversSome := and (or (not $.name) (has $name (list "" $.name))) (or (not $.namespace) (has $namespace (list "" $.namespace))) -}}
    {{- if and (not $isCovered) (eq $override.resource $.resource) $coversSome -}}
      {{- if $coversAll -}}
        {{- $isCovered = true -}}
        {{- include "waiter.overlay" (dict "given" (omit $override "resource" "name" "namespace") "into" $.into) -}}
      {{- else if not $override.skip -}}
        {{- $own := deepCopy $.into -}}
        {{- include "waiter.overlay" (dict "given" $override "into" $own) -}}
        {{- include "waiter.needs" (dict "c" $.c "settings" $own "into" $needs) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- include "waiter.needs" (dict "c" .c "settings" .into "into" $needs) -}}
  {{- $_ := set .into "needs" $needs -}}
{{- end -}}
