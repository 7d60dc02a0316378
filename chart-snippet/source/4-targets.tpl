{{- /* Targets and overrides, as far as permissions hang on them. The first Job checks the rest. */ -}}

{{- /* Renders the names in `given`, and drops its keys that are null, in place. */ -}}
{{- define "waiter.renderNames" -}}
  {{- if not (kindIs "map" .given) -}}
    {{- fail (printf "%s must be a mapping" .place) -}}
  {{- end -}}
  {{- range $key, $value := .given -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $.given $key -}}
    {{- else if and (has $key (list "crd" "name" "namespace" "selector" "fieldSelector")) (contains "{{" (toString $value)) -}}
      {{- $_ := set $.given $key (tpl (toString $value) $.c.root) -}}
      {{- if and (not (get $.given $key)) (has $key (list "crd" "name" "namespace")) -}}
        {{- fail (printf "%s: %s %q comes out empty" $.place $key $value) -}}
      {{- end -}}
    {{- end -}}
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
    {{- include "waiter.renderNames" (dict "c" $ "place" $place "given" $override) -}}
    {{- $_ := include "waiter.scope" (dict "c" $ "place" $place "resource" ($override.resource | default "")) -}}
  {{- end -}}
  {{- include "waiter.overridesForKinds" . -}}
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
