{{- /* The least permissions of a stage. They are gathered in `grants`: namespace > "resource verbs" > name > true. */ -}}

{{- /* No `namespace` is the whole cluster, and no `name` every object. */ -}}
{{- define "waiter.grant" -}}
  {{- $rules := get .grants .namespace | default dict -}}
  {{- $rule := printf "%s %s" .resource .verbs -}}
  {{- $_ := set $rules $rule (set (get $rules $rule | default dict) (.name | default "") true) -}}
  {{- $_ := set .grants .namespace $rules -}}
{{- end -}}

{{- /* To follow `resource` in `namespace` under these `settings`, with its Events and what is beneath it if asked. */ -}}
{{- define "waiter.grantToFollow" -}}
  {{- $group := include "waiter.group" .resource -}}
  {{- $isCustom := not (has $group .c.facts.builtInGroups) -}}
  {{- $isOwned := and $isCustom .settings.needs.owned -}}
  {{- $wantsCauses := or .c.v.rbac.diagnose (ne (toString .c.v.giveUpAfter) "") (and .c.v.release.workloads (not $isCustom) (eq .stage.place "waiter.targets")) -}}
  {{- $isDiagnosed := and $wantsCauses (not .isWide) (or $isCustom (has .resource .c.facts.beneath)) -}}
  {{- include "waiter.grant" (dict "grants" $.grants "namespace" $.namespace "resource" .resource "verbs" "list watch" "name" .name) -}}
  {{- if and .c.v.rbac.events (not .isWide) -}}
    {{- include "waiter.grant" (dict "grants" $.grants "namespace" $.namespace "resource" "events" "verbs" "list") -}}
  {{- end -}}
  {{- if $isCustom -}}
    {{- include "waiter.grantForEvidence" . -}}
  {{- end -}}
  {{- $done := printf "%s %s" .namespace $group -}}
  {{- if and (or $isOwned $isDiagnosed) (not (hasKey .stage.beneath $done)) -}}
    {{- $_ := set .stage.beneath $done true -}}
    {{- $kinds := .c.facts.beneath -}}
    {{- range $each := ternary (prepend (get .c.facts.childGroups $group | default list) $group) list $isCustom -}}
      {{- $kinds = concat $kinds (ternary (keys (get $.c.children $each | default dict)) (list (print "*." $each)) (hasKey $.c.children $each)) -}}
    {{- end -}}
    {{- range $kinds -}}
      {{- include "waiter.grant" (dict "grants" $.grants "namespace" $.namespace "resource" . "verbs" "list watch") -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* What a status is held against. A wait can do without, so none of it is granted in the whole cluster. */ -}}
{{- define "waiter.grantForEvidence" -}}
  {{- $here := .namespace | default .c.root.Release.Namespace -}}
  {{- if .settings.needs.leases -}}
    {{- if .c.v.rbac.leases -}}
      {{- include "waiter.grant" (dict "grants" $.grants "namespace" $here "resource" "leases.coordination.k8s.io" "verbs" "list watch") -}}
    {{- end -}}
    {{- with get .c.facts.standsFor .resource -}}
      {{- include "waiter.grant" (dict "grants" $.grants "namespace" $here "resource" . "verbs" "list") -}}
    {{- end -}}
  {{- end -}}
  {{- if .settings.needs.workloads -}}
    {{- range .c.facts.owned -}}
      {{- include "waiter.grant" (dict "grants" $.grants "namespace" $here "resource" . "verbs" "list watch") -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.targetGrants" -}}
  {{- $t := .target -}}
  {{- $grants := .stage.grants -}}
  {{- $resource := $t.resource | default .c.facts.crds -}}
  {{- $name := $t.crd | default $t.name | default "" -}}
  {{- $home := dig "admits" "metadata" "namespace" "" $t | default $t.namespace | default .c.root.Release.Namespace -}}
  {{- $home = ternary "" $home (not (empty $t.allNamespaces)) -}}
  {{- $isWide := not (empty (include "waiter.scope" (dict "c" .c "place" .place "resource" $resource "scope" $t.scope))) -}}
  {{- $where := ternary "" $home $isWide -}}
  {{- $settings := pick $t "for" "failOn" "owned" "optional" -}}
  {{- include "waiter.applyOverrides" (dict "c" .c "resource" $resource "name" $name "namespace" $home "into" $settings) -}}
  {{- $goal := include "waiter.list" $settings.for | fromJsonArray | uniq | join " " | lower | trim -}}
  {{- $asksOnlyDiscovery := and $name (eq $goal "served") (not $settings.failOn) -}}
  {{- $isSkipped := not $settings.needs.read -}}
  {{- if $t.admits -}}
    {{- include "waiter.grant" (dict "grants" $grants "namespace" $where "resource" $resource "verbs" "create") -}}
  {{- else if not (or $asksOnlyDiscovery $isSkipped) -}}
    {{- /* Many names of one kind share a watch, which cannot be limited by name. The optional ones are watched apart. */ -}}
    {{- $watch := printf "%s %s %t" $resource $home (not (empty $settings.optional)) -}}
    {{- $_ := set .stage.watches $watch (set (get .stage.watches $watch | default dict) $name true) -}}
    {{- $name = ternary "" $name (gt (len (get .stage.watches $watch)) (int .c.facts.mostWatchedByName)) -}}
    {{- include "waiter.grantToFollow" (dict "c" .c "stage" .stage "grants" $grants "namespace" $where "isWide" $isWide "resource" $resource "name" $name "settings" $settings) -}}
    {{- if $t.crdMayBeAbsent -}}
      {{- include "waiter.grant" (dict "grants" $grants "namespace" "" "resource" .c.facts.crds "verbs" "list" "name" $resource) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* Grants Helm's records from revision `first` to `last`, and adds the arguments that name them to `stage`. */ -}}
{{- define "waiter.records" -}}
  {{- $release := .c.root.Release -}}
  {{- $namespace := .c.v.storageNamespace | default $release.Namespace -}}
  {{- range $revision := untilStep (int .first) (add1 .last | int) 1 -}}
    {{- range list "secrets" "configmaps" -}}
      {{- $name := printf "sh.helm.release.v1.%s.v%d" $release.Name $revision -}}
      {{- include "waiter.grant" (dict "grants" $.stage.grants "namespace" $namespace "resource" . "verbs" "get" "name" $name) -}}
    {{- end -}}
  {{- end -}}
  {{- $arguments := list "--release" $release.Name "--revision" (toString $release.Revision) "--storage-namespace" $namespace -}}
  {{- $_ := set .stage "args" (concat .stage.args $arguments) -}}
{{- end -}}

{{- /* Grants the record that lists the release's objects, and adds the arguments that name it to `stage`. */ -}}
{{- define "waiter.byRecord" -}}
  {{- $c := .c -}}
  {{- if $c.v.release.name -}}
    {{- /* Another release's revision is not known, so its records cannot be granted by name. */ -}}
    {{- $namespace := $c.v.storageNamespace | default $c.root.Release.Namespace -}}
    {{- range list "secrets" "configmaps" -}}
      {{- include "waiter.grant" (dict "grants" $.stage.grants "namespace" $namespace "resource" . "verbs" "get list") -}}
    {{- end -}}
    {{- $_ := set .stage "args" (concat .stage.args (list "--release" .name "--storage-namespace" $namespace "--once-deployed")) -}}
  {{- else -}}
    {{- $revision := $c.root.Release.Revision -}}
    {{- /* An install over a kept history renders as revision 1, and a rollback runs an old revision's hooks. */ -}}
    {{- $events := include "waiter.list" .stage.events | fromJsonArray -}}
    {{- $mayRunLater := or (eq (int $revision) 1) (without $events "pre-install" "post-install" "pre-upgrade" "post-upgrade") -}}
    {{- $last := add $revision (ternary $c.facts.lookAhead 0 (not (empty $mayRunLater))) -}}
    {{- $first := max 1 (sub $revision (ternary $c.facts.lookBack 0 (eq (toString $c.v.preexisting) "warn"))) -}}
    {{- include "waiter.records" (dict "c" $c "stage" .stage "first" $first "last" $last) -}}
    {{- $_ := set .stage "args" (append .stage.args "--at-work") -}}
  {{- end -}}
{{- end -}}

{{- /* Grants the kinds of the release, and tells the hook how to find its objects: in `stage` or in `document`. */ -}}
{{- define "waiter.release" -}}
  {{- $c := .c -}}
  {{- $named := dict "name" ($c.v.release.name | default $c.root.Release.Name) -}}
  {{- include "waiter.renderNames" (dict "c" $c "place" "waiter.release" "given" $named) -}}
  {{- $namespaces := list $c.root.Release.Namespace -}}
  {{- range $c.v.release.namespaces -}}
    {{- $given := dict "namespace" . -}}
    {{- include "waiter.renderNames" (dict "c" $c "place" "waiter.release.namespaces" "given" $given) -}}
    {{- $namespaces = append $namespaces ($given.namespace | default $c.root.Release.Namespace) -}}
  {{- end -}}
  {{- $isWide := dict -}}
  {{- range concat (keys $c.crds) (ternary list $c.facts.workloads (empty $c.v.release.workloads)) ($c.v.release.resources | default list) -}}
    {{- $kind := ternary . (dict "resource" .) (kindIs "map" .) -}}
    {{- include "waiter.checkKeys" (dict "place" "waiter.release.resources" "given" $kind "known" (list "resource" "scope" "owned")) -}}
    {{- $scope := include "waiter.scope" (dict "c" $c "place" "waiter.release.resources" "resource" $kind.resource "scope" $kind.scope) -}}
    {{- $_ := set $isWide $kind.resource (eq $scope "Cluster") -}}
  {{- end -}}
  {{- range $group := $c.v.release.apiGroups | default list | toStrings -}}
    {{- if not (regexMatch $c.facts.patterns.crd $group) -}}
      {{- fail (printf "waiter.release.apiGroups: %q is not the group of a CRD" $group) -}}
    {{- end -}}
    {{- $_ := set $isWide (print "*." $group) false -}}
    {{- range $c.v.overrides -}}
      {{- if and .owned (eq (include "waiter.group" .resource) $group) (not (hasKey $isWide .resource)) -}}
        {{- $_ := set $isWide .resource false -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $granted := dict -}}
  {{- range $resource, $wide := $isWide -}}
    {{- range $namespace := ternary (list "") $namespaces $wide -}}
      {{- $settings := dict -}}
      {{- include "waiter.applyOverrides" (dict "c" $c "resource" $resource "name" "" "namespace" $namespace "into" $settings) -}}
      {{- if $settings.needs.read -}}
        {{- include "waiter.grantToFollow" (dict "c" $c "stage" $.stage "grants" $.stage.grants "namespace" $namespace "isWide" $wide "resource" $resource "name" "" "settings" $settings) -}}
        {{- $_ := set $granted $resource (append (get $granted $resource | default list) $namespace | uniq) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $by := $c.v.release.by | default "record" -}}
  {{- if eq $by "record" -}}
    {{- include "waiter.byRecord" (dict "c" $c "stage" .stage "name" $named.name) -}}
    {{- if $c.v.release.workloads -}}
      {{- $_ := set .stage "args" (append .stage.args "--workloads") -}}
    {{- end -}}
  {{- else if ne $by "annotations" -}}
    {{- fail "waiter.release.by must be record or annotations" -}}
  {{- else if not $granted -}}
    {{- fail "waiter.release.by: annotations looks only at the kinds of crds/, waiter.release.resources and waiter.release.apiGroups, and there is none" -}}
  {{- else -}}
    {{- $release := dict "name" $named.name "namespace" $c.root.Release.Namespace "resources" $granted -}}
    {{- if $c.v.release.workloads -}}
      {{- $_ := set $release "workloads" true -}}
    {{- end -}}
    {{- $_ := set .document "release" (ternary $release (merge (dict "application" $named.name) $release) (empty $c.v.release.name)) -}}
  {{- end -}}
{{- end -}}

{{- /* `preexisting: warn` goes by Helm's records, even where the targets do not come from them. */ -}}
{{- define "waiter.preexisting" -}}
  {{- $given := .c.v.preexisting | default "wait" | toString -}}
  {{- if eq $given "warn" -}}
    {{- $_ := set .document "preexisting" $given -}}
    {{- $_ := set .stage "alwaysLog" true -}}
    {{- if not (has "--release" .stage.args) -}}
      {{- $named := dict "name" (.c.v.release.name | default .c.root.Release.Name) -}}
      {{- include "waiter.renderNames" (dict "c" .c "place" "waiter.release" "given" $named) -}}
      {{- include "waiter.byRecord" (dict "c" .c "stage" .stage "name" $named.name) -}}
      {{- $_ := set .stage "args" (append .stage.args "--history-only") -}}
    {{- end -}}
  {{- else if ne $given "wait" -}}
    {{- fail "waiter.preexisting must be wait or warn" -}}
  {{- end -}}
{{- end -}}

{{- /* Grants the channels of `report`, and adds it to `document`. `job` is the name of the stage's Job. */ -}}
{{- define "waiter.report" -}}
  {{- $report := .c.v.report -}}
  {{- $grants := .stage.grants -}}
  {{- $home := .c.root.Release.Namespace -}}
  {{- $about := deepCopy ($report.object | default dict) -}}
  {{- $events := not (empty (or $report.events $about)) -}}
  {{- if or $report.jobStatus (and $events (not $about)) -}}
    {{- include "waiter.grant" (dict "grants" $grants "namespace" $home "resource" "jobs.batch" "verbs" "get" "name" .job) -}}
  {{- end -}}
  {{- if $report.jobStatus -}}
    {{- include "waiter.grant" (dict "grants" $grants "namespace" $home "resource" "jobs/status.batch" "verbs" "patch" "name" .job) -}}
  {{- end -}}
  {{- $written := dict "events" $events "jobStatus" (not (empty $report.jobStatus)) "job" .job -}}
  {{- with $about -}}
    {{- include "waiter.checkKeys" (dict "place" "waiter.report.object" "given" . "known" (list "apiVersion" "kind" "name" "namespace")) -}}
    {{- include "waiter.renderNames" (dict "c" $.c "place" "waiter.report.object" "given" .) -}}
    {{- if not (and .apiVersion .kind .name) -}}
      {{- fail "waiter.report.object needs apiVersion, kind and name" -}}
    {{- end -}}
    {{- $home = .namespace | default $home -}}
    {{- $stem := regexReplaceAll "([^aeiou])y$" (regexReplaceAll "(s|x|z|ch|sh)$" (lower .kind) "${1}e") "${1}ie" -}}
    {{- $resource := printf "%ss.%s" $stem (splitList "/" .apiVersion | initial | join "") | trimSuffix "." -}}
    {{- include "waiter.grant" (dict "grants" $grants "namespace" $home "resource" $resource "verbs" "get" "name" .name) -}}
    {{- $_ := set $written "object" . -}}
  {{- end -}}
  {{- if $events -}}
    {{- include "waiter.grant" (dict "grants" $grants "namespace" $home "resource" "events" "verbs" "create") -}}
  {{- end -}}
  {{- if or $events $report.jobStatus -}}
    {{- $_ := set .document "report" $written -}}
  {{- end -}}
{{- end -}}
