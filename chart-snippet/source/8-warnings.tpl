{{- /* Values that can have no effect. A template cannot warn, so these are comments, which `waiter plan` reports. */ -}}

{{- define "waiter.warnings" -}}
  {{- $v := .v -}}
  {{- $said := list -}}
  {{- $waits := or $v.release.enabled $v.targets $v.prerequisites -}}
  {{- range $name, $stage := $v.stages -}}
    {{- if and $stage (not $stage.targets) -}}
      {{- $said = append $said (printf "waiter.stages.%s has no effect without targets" $name) -}}
    {{- end -}}
    {{- $waits = or $waits (and $stage $stage.targets) -}}
  {{- end -}}
  {{- $image := get ((.root.Values.waiter | default dict).image | default dict) "repository" -}}
  {{- $looksBeneath := or $v.owned $v.rbac.diagnose $v.giveUpAfter (contains "\"owned\":true" (toJson (pick $v "targets" "prerequisites" "stages" "overrides"))) -}}
  {{- $ofAWait := pick $v "owned" "overrides" "healthCheckExprs" "stableFor" "settle" "unknown" "giveUpAfter" -}}
  {{- $needs := list
    (list (or $waits .crds $v.guard.enabled) "waiter." (dict "image" $image) "waiter.release.enabled or waiter.targets: no hook is rendered")
    (list $waits "waiter." $ofAWait "waiter.release.enabled or waiter.targets")
    (list $v.release.enabled "waiter.release." (omit $v.release "enabled" "by" (ternary "name" "" (eq (toString $v.preexisting) "warn"))) "waiter.release.enabled")
    (list (or $v.release.enabled $v.targets) "waiter." (dict "preexisting" (eq (toString $v.preexisting) "warn")) "waiter.release.enabled or waiter.targets")
    (list $v.guard.enabled "waiter.guard." (pick $v.guard "allowDelete") "waiter.guard.enabled")
    (list .crds "waiter.crds." (pick $v.crds "compare" "exclude") "a CRD under crds/")
    (list $looksBeneath "waiter.rbac." (pick $v.rbac "children") "waiter.owned or waiter.rbac.diagnose")
    (list $v.networkPolicy.enabled "waiter.networkPolicy." (pick $v.networkPolicy "to") "waiter.networkPolicy.enabled")
  -}}
  {{- range $need := $needs -}}
    {{- range $key, $value := ternary (index $need 2) dict (empty (first $need)) -}}
      {{- if $value -}}
        {{- $said = append $said (printf "%s%s has no effect without %s" (index $need 1) $key (last $need)) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- range $said -}}
    {{- printf "\n# waiter: warning: %s\n" . -}}
  {{- end -}}
{{- end -}}
