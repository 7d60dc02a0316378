{{- /* Values that can have no effect. A template cannot warn, so these are comments, which `waiter plan` reports. */ -}}

{{- define "waiter.warnings" -}}
  {{- $c := .c -}}
  {{- $v := $c.v -}}
  {{- $said := list -}}
  {{- $release := include "waiter.waitsForRelease" $c -}}
  {{- $waits := or $release $v.targets $v.prerequisites -}}
  {{- range $name, $stage := $v.stages -}}
    {{- if and $stage (not $stage.targets) -}}
      {{- $said = append $said (printf "waiter.stages.%s has no effect without targets" $name) -}}
    {{- end -}}
    {{- $waits = or $waits (and $stage $stage.targets) -}}
  {{- end -}}
  {{- range $pattern := $v.crds.exclude -}}
    {{- $fits := "" -}}
    {{- range $name, $_ := $c.crds -}}
      {{- $fits = or $fits (include "waiter.isExcluded" (dict "name" $name "patterns" (list $pattern))) -}}
    {{- end -}}
    {{- if not $fits -}}
      {{- $said = append $said (printf "waiter.crds.exclude: %s fits no CRD under crds/" (toJson $pattern)) -}}
    {{- end -}}
  {{- end -}}
  {{- range .jobs -}}
    {{- if (.crds | default dict).areTooLarge -}}
      {{- $said = append $said "the schemas of crds/ are more than Helm's record holds, so they are not compared" -}}
    {{- end -}}
  {{- end -}}
  {{- $image := get (($c.root.Values.waiter | default dict).image | default dict) "repository" -}}
  {{- $ofAWait := pick $v "owned" "overrides" "healthCheckExprs" "stableFor" "settle" "unknown" "giveUpAfter" -}}
  {{- $ofTheRelease := set (pick $v.release "resources" "apiGroups" "namespaces" "name") "workloads" (eq $v.release.workloads "true") -}}
  {{- $needs := list
    (list .jobs "waiter." (dict "image" $image) "waiter.release.enabled or waiter.targets: no hook is rendered")
    (list $waits "waiter." $ofAWait "waiter.release.enabled or waiter.targets")
    (list $release "waiter.release." $ofTheRelease "waiter.release.enabled")
    (list (ne $v.guard.enabled "false") "waiter.guard." (pick $v.guard "allowDelete") "waiter.guard.enabled")
    (list $c.crds "waiter.crds." (dict "compare" (eq $v.crds.compare "true") "apply" $v.crds.apply) "a CRD under crds/")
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
