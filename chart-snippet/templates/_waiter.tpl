{{- /*
waiter: hook Jobs that hold a release until its CRDs and custom resources are ready.

    {{ include "waiter.hook" . }}

This file stands alone, so that it can be copied into a chart's templates/. That is why it repeats the defaults of
values.yaml and checks keys itself. Only "waiter.hook" is public. Helpers that return data fill in a dict of the caller's.
*/ -}}

{{- define "waiter.version" }}0.1.0{{ end -}}

{{- define "waiter.defaults" -}}
enabled: true
image: {registry: "", repository: "", tag: "", digest: "", pullPolicy: "", pullSecrets: []}
timeout: 4m
stableFor: ""
settle: ""
healthCheckExprs: []
targets: []
hook: {events: [post-install, post-upgrade], weight: 0}
release: {enabled: false, resources: [], apiGroups: [], namespaces: []}
prerequisites: []
crds: {auto: true, compare: false, exclude: [], timeout: 1m}
stages: {}
guard: {enabled: false, allowDelete: [], timeout: 1m}
storageNamespace: ""
serviceAccount: {create: true, name: ""}
rbac: {create: true, events: false}
networkPolicy: {enabled: false, ports: [443, 6443], to: []}
resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 500m, memory: 256Mi}}
podSecurityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
priorityClassName: ""
labels: {}
annotations: {}
podLabels: {}
podAnnotations: {}
env: []
logFormat: text
ttlSecondsAfterFinished: 86400
{{- end -}}

{{- define "waiter.hook" -}}
  {{- $v := include "waiter.defaults" . | fromYaml -}}
  {{- include "waiter.applyValues" (dict "root" . "into" $v) -}}
  {{- if $v.enabled -}}
    {{- $crds := dict -}}
    {{- include "waiter.findCrds" (dict "chart" . "path" "" "into" $crds) -}}
    {{- $c := dict "root" . "v" $v "crds" $crds -}}
    {{- $before := list "pre-install" "pre-upgrade" -}}
    {{- if $v.guard.enabled -}}
      {{- include "waiter.guard" $c -}}
    {{- end -}}
    {{- if or $v.crds.auto $v.crds.compare -}}
      {{- $stage := dict "name" "crds" "place" "waiter.crds" "events" $before "weight" -20 "timeout" $v.crds.timeout -}}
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
        {{- include "waiter.checkKeys" (list $place $given "events weight timeout targets") -}}
        {{- if not (regexMatch "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$" $name) -}}
          {{- fail (printf "%s: a stage's name is made of lower-case letters, digits and dashes" $place) -}}
        {{- end -}}
        {{- include "waiter.wait" (dict "c" $c "stage" (set (set $given "name" $name) "place" (print $place ".targets"))) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* ---------------------------------------- Values ---------------------------------------- */ -}}

{{- /* (list place mapping "known keys") */ -}}
{{- define "waiter.checkKeys" -}}
  {{- $place := index . 0 -}}
  {{- $known := splitList " " (index . 2) -}}
  {{- if not (kindIs "map" (index . 1)) -}}
    {{- fail (printf "%s must be a mapping" $place) -}}
  {{- end -}}
  {{- range $key, $_ := index . 1 -}}
    {{- if not (has $key $known) -}}
      {{- fail (printf "%s: unknown key %q; the keys are %s" $place $key (join ", " (sortAlpha $known))) -}}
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
  {{- $given := deepCopy (.root.Values.waiter | default dict) -}}
  {{- include "waiter.checkKeys" (list "waiter" $given (join " " (append (keys $v) "global"))) -}}
  {{- range $key, $value := omit $given "global" -}}
    {{- $default := get $v $key -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $given $key -}}
    {{- else if and (has (kindOf $default) (list "map" "slice" "bool")) (ne (kindOf $default) (kindOf $value)) -}}
      {{- fail (printf "waiter.%s must be like %s" $key (toJson $default)) -}}
    {{- else if has $key (list "image" "hook" "release" "crds" "guard" "serviceAccount" "rbac" "networkPolicy") -}}
      {{- include "waiter.checkKeys" (list (print "waiter." $key) $value (join " " (keys $default))) -}}
    {{- end -}}
  {{- end -}}
  {{- /* In a dependency, Helm has merged the defaults already, and a key that is missing was removed with a null. */ -}}
  {{- if hasKey $given "global" -}}
    {{- range list "resources" "podSecurityContext" "securityContext" "nodeSelector" -}}
      {{- $_ := set $v . dict -}}
    {{- end -}}
  {{- end -}}
  {{- $shared := dig "waiter" "image" dict (.root.Values.global | default dict) | default dict -}}
  {{- include "waiter.checkKeys" (list "global.waiter.image" $shared (join " " (keys $v.image))) -}}
  {{- include "waiter.overlay" (dict "given" $given "into" $v) -}}
  {{- $_ := merge $v.image $shared -}}
{{- end -}}

{{- /* (list place duration): whole seconds, rounded up */ -}}
{{- define "waiter.seconds" -}}
  {{- $written := index . 1 | toJson | trimAll "\"" -}}
  {{- $number := "([0-9]+[.]?[0-9]*|[.][0-9]+)" -}}
  {{- $part := print $number "(ns|us|µs|ms|s|m|h)" -}}
  {{- if regexMatch (printf "^%s$" $number) $written -}}
    {{- $written = print $written "s" -}}
  {{- else if not (regexMatch (printf "^(%s)+$" $part) $written) -}}
    {{- fail (printf "%s: %q is not a duration; write it like 90s, 5m or 1h30m" (index . 0) $written) -}}
  {{- end -}}
  {{- $units := dict "ns" 1e-9 "us" 1e-6 "µs" 1e-6 "ms" 1e-3 "s" 1 "m" 60 "h" 3600 -}}
  {{- $seconds := 0.0 -}}
  {{- range regexFindAll $part $written -1 -}}
    {{- $seconds = addf $seconds (mulf (regexFind $number .) (get $units (regexFind "[^0-9.]+" .))) -}}
  {{- end -}}
  {{- ceil $seconds | int64 -}}
{{- end -}}

{{- define "waiter.image" -}}
  {{- $name := required "waiter.image.repository (or global.waiter.image.repository) must name the waiter image in your registry" .repository -}}
  {{- if .registry }}{{ .registry }}/{{ end }}{{ $name -}}
  {{- if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default (include "waiter.version" .) | toJson | trimAll "\"" }}{{ end -}}
{{- end -}}

{{- /* ---------------------------------------- The chart's crds/ ---------------------------------------- */ -}}

{{- /* Fills `into` with NAME: [spec, file], for this chart and its enabled subcharts. */ -}}
{{- define "waiter.findCrds" -}}
  {{- range $file, $_ := .chart.Files.Glob "crds/**" -}}
    {{- if has (ext $file | lower) (list ".yaml" ".yml" ".json") -}}
      {{- range regexSplit "(?m)^---([ \t].*)?\r?$" ($.chart.Files.Get $file | trimPrefix "\ufeff") -1 -}}
        {{- $document := fromYaml . -}}
        {{- if $document.Error -}}
          {{- fail (printf "waiter: cannot read %s%s: %s" $.path $file $document.Error) -}}
        {{- end -}}
        {{- range $document.items | default (list $document) -}}
          {{- if eq (toString .kind) "CustomResourceDefinition" -}}
            {{- $_ := merge $.into (dict .metadata.name (list .spec (print $.path $file))) -}}
          {{- end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- range $name, $subchart := .chart.Subcharts -}}
    {{- include "waiter.findCrds" (dict "chart" $subchart "path" (printf "%scharts/%s/" $.path $name) "into" $.into) -}}
  {{- end -}}
{{- end -}}

{{- /* Fills `into` with a schema's field names alone, which take a twentieth of its size. */ -}}
{{- define "waiter.fieldTree" -}}
  {{- $inner := .schema.items | default .schema.additionalProperties -}}
  {{- if kindIs "map" $inner -}}
    {{- include "waiter.fieldTree" (dict "schema" $inner "into" .into) -}}
  {{- else -}}
    {{- range $name, $field := .schema.properties -}}
      {{- $children := dict -}}
      {{- $_ := set $.into $name $children -}}
      {{- include "waiter.fieldTree" (dict "schema" ($field | default dict) "into" $children) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.crdTargets" -}}
  {{- $targets := list -}}
  {{- range $name, $found := .c.crds -}}
    {{- $served := list -}}
    {{- range (first $found).versions -}}
      {{- $served = ternary (append $served .) $served (not (empty .served)) -}}
    {{- end -}}
    {{- if and $served (not (has $name ($.c.v.crds.exclude | default list))) -}}
      {{- $hint := printf "It comes from the chart's %s. Helm applies crds/ only on a first install without --skip-crds, and never updates a CRD. Apply them: helm show crds CHART | kubectl apply --server-side --force-conflicts -f -" (last $found) -}}
      {{- $target := dict "crd" $name "for" (list "served") "hint" $hint -}}
      {{- $schemas := dict -}}
      {{- range $served -}}
        {{- if $.c.v.crds.compare -}}
          {{- $tree := dict -}}
          {{- include "waiter.fieldTree" (dict "schema" (dig "schema" "openAPIV3Schema" dict .) "into" $tree) -}}
          {{- $_ := set $schemas .name (omit $tree "apiVersion" "kind" "metadata") -}}
        {{- end -}}
      {{- end -}}
      {{- $targets = append $targets (ternary (merge (dict "schemas" $schemas) $target) $target (not (empty $schemas))) -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set .into "targets" $targets -}}
{{- end -}}

{{- /* ---------------------------------------- Targets and their permissions ---------------------------------------- */ -}}

{{- /* (list c place resource scope): "Cluster" or nothing, for a type that must be written plural.group */ -}}
{{- define "waiter.scope" -}}
  {{- $resource := index . 2 | toString -}}
  {{- $scope := index . 3 | default "" -}}
  {{- $core := "configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services" -}}
  {{- $wide := "^(namespaces|nodes|persistentvolumes|(customresourcedefinitions.apiextensions|apiservices.apiregistration|(storageclasses|csidrivers).storage|ingressclasses.networking|priorityclasses.scheduling|runtimeclasses.node|clusterrole(binding)?s.rbac.authorization|[a-z]+.admissionregistration).k8s.io)$" -}}
  {{- $grouped := and (regexMatch "^[a-z0-9-]+([.][a-z0-9-]+)+$" $resource) (not (regexMatch "^[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?([.]|$)" $resource)) -}}
  {{- if not (or $grouped (has $resource (splitList " " $core))) -}}
    {{- fail (printf "%s: resource %q must be plural.group in lower case, like certificates.cert-manager.io (or services, for the core group)" (index . 1) $resource) -}}
  {{- end -}}
  {{- if not (has $scope (list "" "Cluster" "Namespaced")) -}}
    {{- fail (printf "%s: scope must be Cluster or Namespaced" (index . 1)) -}}
  {{- end -}}
  {{- range $name, $found := (index . 0).crds -}}
    {{- $spec := first $found -}}
    {{- if eq $name $resource -}}
      {{- $scope = $spec.scope -}}
    {{- else if eq (printf "%s.%s" (lower $spec.names.kind) $spec.group) $resource -}}
      {{- fail (printf "%s: resource %q must be plural.group, which is %s" (index $ 1) $resource $name) -}}
    {{- end -}}
  {{- end -}}
  {{- if or (eq $scope "Cluster") (regexMatch $wide $resource) }}Cluster{{ end -}}
{{- end -}}

{{- /* (list grants namespace resource "verbs" names): no namespace is the whole cluster, and the name "" every object */ -}}
{{- define "waiter.grant" -}}
  {{- $rule := printf "%s %s" (index . 2) (index . 3) -}}
  {{- $rules := get (index . 0) (index . 1) | default dict -}}
  {{- $_ := set $rules $rule (concat (get $rules $rule | default list) (index . 4)) -}}
  {{- $_ := set (index . 0) (index . 1) $rules -}}
{{- end -}}

{{- /* Checks one target, renders its names in place, and adds what it needs to `grants`. */ -}}
{{- define "waiter.target" -}}
  {{- $t := .target -}}
  {{- $place := .place -}}
  {{- include "waiter.checkKeys" (list $place $t "crd versions fields schemas resource scope name namespace selector fieldSelector all allNamespaces minCount for failOn settle ignoreGeneration admits crdMayBeAbsent hint") -}}
  {{- range $holder := list $t (dig "admits" "metadata" dict $t) -}}
    {{- range $key, $value := pick $holder "crd" "name" "namespace" "selector" "fieldSelector" -}}
      {{- if not (kindIs "string" $value) -}}
        {{- fail (printf "%s: %s must be text; put it in quotes" $place $key) -}}
      {{- else if contains "{{" $value -}}
        {{- $_ := set $holder $key (tpl $value $.c.root) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $selects := or $t.selector $t.fieldSelector $t.all $t.allNamespaces -}}
  {{- if or (eq (empty $t.crd) (empty $t.resource)) (ne 1 (len (compact (list $t.crd $t.name $t.admits $selects)))) -}}
    {{- fail (printf "%s needs either crd, or resource with one of name, selector, all and admits" $place) -}}
  {{- end -}}
  {{- $forms := concat (include "waiter.list" $t.for | fromJsonArray) (include "waiter.list" $t.failOn | fromJsonArray) -}}
  {{- range $forms -}}
    {{- if not (regexMatch "^(?is)\\s*(create|delete|served|(condition|jsonpath|cel)=.+)\\s*$" (toString .)) -}}
      {{- fail (printf "%s: %q is not a rule; the forms are condition=, jsonpath=, cel=, create, delete and served" $place (toString .)) -}}
    {{- end -}}
  {{- end -}}
  {{- $crds := "customresourcedefinitions.apiextensions.k8s.io" -}}
  {{- $resource := $t.resource | default $crds -}}
  {{- $name := $t.crd | default $t.name | default "" -}}
  {{- $namespace := dig "admits" "metadata" "namespace" "" $t | default $t.namespace | default .c.root.Release.Namespace -}}
  {{- $wide := include "waiter.scope" (list .c $place $resource $t.scope) -}}
  {{- $where := ternary "" $namespace (not (empty (or $wide $t.allNamespaces))) -}}
  {{- if $t.admits -}}
    {{- include "waiter.grant" (list .grants $where $resource "create" (list "")) -}}
  {{- else if not (and $name (eq (join " " (uniq $forms) | lower | trim) "served")) -}}
    {{- include "waiter.grant" (list .grants $where $resource "list watch" (list $name)) -}}
    {{- if $t.crdMayBeAbsent -}}
      {{- include "waiter.grant" (list .grants "" $crds "list" (list $resource)) -}}
    {{- end -}}
    {{- if and .c.v.rbac.events (not $wide) -}}
      {{- include "waiter.grant" (list .grants $where "events" "list" (list "")) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* One value or a list of them, as a JSON list */ -}}
{{- define "waiter.list" -}}
  {{- ternary . (compact (list .)) (kindIs "slice" .) | toJson -}}
{{- end -}}

{{- /* Grants Helm's records from revision `first` to this one. The arguments that name them are added to `stage`. */ -}}
{{- define "waiter.records" -}}
  {{- $release := .c.root.Release -}}
  {{- $namespace := .c.v.storageNamespace | default $release.Namespace -}}
  {{- $names := list -}}
  {{- range untilStep (int .first) (add1 $release.Revision | int) 1 -}}
    {{- $names = append $names (printf "sh.helm.release.v1.%s.v%d" $release.Name .) -}}
  {{- end -}}
  {{- range list "secrets" "configmaps" -}}
    {{- include "waiter.grant" (list $.stage.grants $namespace . "get" $names) -}}
  {{- end -}}
  {{- $arguments := list "--release" $release.Name "--revision" (toString $release.Revision) "--storage-namespace" $namespace -}}
  {{- $_ := set .stage "args" (concat .stage.args $arguments) -}}
{{- end -}}

{{- define "waiter.releaseGrants" -}}
  {{- $c := .c -}}
  {{- $kinds := concat (keys $c.crds) ($c.v.release.resources | default list) -}}
  {{- $namespaces := list $c.root.Release.Namespace -}}
  {{- range $c.v.release.namespaces -}}
    {{- $namespaces = append $namespaces (tpl . $c.root) -}}
  {{- end -}}
  {{- $wanted := dict -}}
  {{- range $kinds -}}
    {{- $kind := ternary . (dict "resource" .) (kindIs "map" .) -}}
    {{- include "waiter.checkKeys" (list "waiter.release.resources" $kind "resource scope") -}}
    {{- $wide := include "waiter.scope" (list $c "waiter.release.resources" $kind.resource $kind.scope) -}}
    {{- $_ := set $wanted $kind.resource (ternary (list "") $namespaces (eq $wide "Cluster")) -}}
  {{- end -}}
  {{- range $c.v.release.apiGroups -}}
    {{- if not (regexMatch "^[a-z0-9-]+([.][a-z0-9-]+)+$" (toString .)) -}}
      {{- fail (printf "waiter.release.apiGroups: %q is not the group of a CRD" (toString .)) -}}
    {{- end -}}
    {{- $_ := set $wanted (print "*." .) $namespaces -}}
  {{- end -}}
  {{- range $resource, $places := $wanted -}}
    {{- range $places -}}
      {{- include "waiter.grant" (list $.grants . $resource "list watch" (list "")) -}}
      {{- if and . $c.v.rbac.events -}}
        {{- include "waiter.grant" (list $.grants . "events" "list" (list "")) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* ---------------------------------------- Stages ---------------------------------------- */ -}}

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
    {{- $grants := dict -}}
    {{- $_ := set $stage "grants" $grants -}}
    {{- $_ := set $stage "args" (list "wait" "--configmap" $name) -}}
    {{- if kindIs "invalid" $stage.timeout -}}
      {{- $_ := set $stage "timeout" $c.v.timeout -}}
    {{- end -}}
    {{- include "waiter.grant" (list $grants $c.root.Release.Namespace "configmaps" "get" (list $name)) -}}
    {{- range $index, $target := $stage.targets -}}
      {{- include "waiter.target" (dict "c" $c "target" $target "place" (printf "%s[%d]" $stage.place $index) "grants" $grants) -}}
    {{- end -}}
    {{- if $stage.release -}}
      {{- include "waiter.records" (dict "c" $c "stage" $stage "first" $c.root.Release.Revision) -}}
      {{- include "waiter.releaseGrants" (dict "c" $c "grants" $grants) -}}
    {{- end -}}
    {{- $document := dict "timeout" $stage.timeout "targets" ($stage.targets | default list) -}}
    {{- if eq $stage.place "waiter.crds" -}}
      {{- $_ := set $stage "document" (toJson $document) -}}
    {{- else -}}
      {{- include "waiter.settings" (dict "v" $c.v "into" $document) -}}
      {{- $_ := set $stage "document" (toPrettyJson $document) -}}
    {{- end -}}
    {{- if gt (len $stage.document) 1000000 -}}
      {{- fail (printf "%s: %d bytes is more than a ConfigMap holds; split the targets into stages, or use waiter.crds.exclude" $stage.place (len $stage.document)) -}}
    {{- end -}}
    {{- include "waiter.resources" . -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.settings" -}}
  {{- range $key, $value := pick .v "stableFor" "settle" -}}
    {{- if ne (toString $value) "" -}}
      {{- if ne (print $key $value) "settlenever" -}}
        {{- $_ := include "waiter.seconds" (list (print "waiter." $key) $value) -}}
      {{- end -}}
      {{- $_ := set $.into $key $value -}}
    {{- end -}}
  {{- end -}}
  {{- range $index, $check := .v.healthCheckExprs -}}
    {{- include "waiter.checkKeys" (list (printf "waiter.healthCheckExprs[%d]" $index) $check "apiVersion kind current inProgress failed") -}}
    {{- $_ := set $.into "healthCheckExprs" $.v.healthCheckExprs -}}
  {{- end -}}
{{- end -}}

{{- define "waiter.guard" -}}
  {{- $guard := .v.guard -}}
  {{- $args := list "guard" "--timeout" (include "waiter.seconds" (list "waiter.guard.timeout" $guard.timeout)) -}}
  {{- range $guard.allowDelete -}}
    {{- $args = append $args (print "--allow-delete=" .) -}}
  {{- end -}}
  {{- $stage := dict "name" "guard" "place" "waiter.guard" "events" (list "pre-upgrade") "weight" -30 "timeout" $guard.timeout "args" $args "grants" dict -}}
  {{- /* The last deployed record can be any earlier one, and the CRDs that the chart has dropped cannot be named. */ -}}
  {{- include "waiter.records" (dict "c" . "stage" $stage "first" (max 1 (sub .root.Release.Revision 2000))) -}}
  {{- include "waiter.grant" (list $stage.grants "" "customresourcedefinitions.apiextensions.k8s.io" "get" (list "")) -}}
  {{- include "waiter.resources" (dict "c" . "stage" (set $stage "alwaysLog" true)) -}}
{{- end -}}

{{- /* ---------------------------------------- Manifests ---------------------------------------- */ -}}

{{- /* Several mappings as one YAML mapping of strings. The last wins. */ -}}
{{- define "waiter.strings" -}}
  {{- $all := dict -}}
  {{- range . -}}
    {{- range $key, $value := . -}}
      {{- $_ := set $all $key (ternary $value (toJson $value) (kindIs "string" $value)) -}}
    {{- end -}}
  {{- end -}}
  {{- toYaml $all -}}
{{- end -}}

{{- /* (list hook apiVersion kind namespace extraAnnotations) */ -}}
{{- define "waiter.head" -}}
{{- $hook := index . 0 }}
---
apiVersion: {{ index . 1 }}
kind: {{ index . 2 }}
metadata:
  name: {{ $hook.name | quote }}
  {{- with index . 3 }}
  namespace: {{ toJson . }}
  {{- end }}
  labels: {{- include "waiter.strings" (list $hook.v.labels $hook.labels) | nindent 4 }}
  annotations: {{- include "waiter.strings" (concat (list $hook.v.annotations $hook.annotations) (slice . 4)) | nindent 4 }}
{{- end -}}

{{- define "waiter.resources" -}}
{{- $v := .c.v -}}
{{- $stage := .stage -}}
{{- $release := .c.root.Release -}}
{{- $known := splitList " " "pre-install post-install pre-upgrade post-upgrade pre-delete post-delete pre-rollback post-rollback test" -}}
{{- $events := include "waiter.list" $stage.events | fromJsonArray -}}
{{- range $events | default (list "") -}}
  {{- if not (has . $known) -}}
    {{- fail (printf "waiter: the events of %s hold %q, and must be some of %s" $stage.name (toString .) (join ", " $known)) -}}
  {{- end -}}
{{- end -}}
{{- $name := include "waiter.name" . -}}
{{- $weight := $stage.weight | default 0 | int -}}
{{- $labels := dict "app.kubernetes.io/name" "waiter" "app.kubernetes.io/instance" $release.Name "app.kubernetes.io/component" $stage.name "waiter/hook" $name -}}
{{- /* What the Job needs is made just before it. Naming any delete policy drops Helm's default one, so that is named too. */ -}}
{{- $annotations := dict "helm.sh/hook" (join "," $events) "helm.sh/hook-weight" (sub $weight 1) "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" -}}
{{- $hook := dict "v" $v "stage" $stage "name" $name "namespace" $release.Namespace "labels" $labels "annotations" $annotations "weight" $weight -}}
{{- $_ := set $hook "account" ($v.serviceAccount.name | default $name) -}}
{{- if not $v.serviceAccount.name }}
{{- if not $v.serviceAccount.create }}{{ fail "waiter.serviceAccount.name must name an account when waiter.serviceAccount.create is false" }}{{ end }}
{{- include "waiter.head" (list $hook "v1" "ServiceAccount" $release.Namespace) }}
{{- end }}
{{- if $v.rbac.create }}
{{- include "waiter.roles" $hook }}
{{- end }}
{{- with $stage.document }}
{{- include "waiter.head" (list $hook "v1" "ConfigMap" $release.Namespace) }}
data:
  waiter.yaml: | {{- nindent 4 . }}
{{- end }}
{{- if $v.networkPolicy.enabled }}
{{- include "waiter.head" (list $hook "networking.k8s.io/v1" "NetworkPolicy" $release.Namespace) }}
spec:
  podSelector:
    matchLabels:
      waiter/hook: {{ $name | quote }}
  policyTypes: [Egress]
  egress:
    - to: {{ $v.networkPolicy.to | default list | toJson }}
      ports:
        {{- range $v.networkPolicy.ports }}
        - {protocol: TCP, port: {{ int . }}}
        {{- end }}
{{- end }}
{{- include "waiter.job" $hook }}
{{ end -}}

{{- define "waiter.roles" -}}
{{- range $namespace, $rules := .stage.grants }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- include "waiter.head" (list $ "rbac.authorization.k8s.io/v1" $kind $namespace) }}
rules:
  {{- range $rule, $names := $rules }}
  {{- $words := splitList " " $rule }}
  {{- $type := splitList "." (first $words) }}
  {{- $names = uniq $names }}
  - apiGroups: [{{ rest $type | join "." | toJson }}]
    resources: [{{ first $type | toJson }}]
    {{- /* More than 20 objects share one watch, which cannot be limited by name. */}}
    {{- if not (or (has "" $names) (and (has "watch" $words) (gt (len $names) 20))) }}
    resourceNames: {{ sortAlpha $names | toJson }}
    {{- end }}
    verbs: {{ rest $words | toJson }}
  {{- end }}
{{- include "waiter.head" (list $ "rbac.authorization.k8s.io/v1" (print $kind "Binding") $namespace) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ toJson $.account }}, namespace: {{ toJson $.namespace }}}
{{- end }}
{{- end -}}

{{- define "waiter.job" -}}
{{- $v := .v -}}
{{- $logs := ternary "hook-succeeded,hook-failed" "hook-failed" (hasKey .stage "alwaysLog") -}}
{{- /* A sidecar would keep the pod running, and the Job would never end. */ -}}
{{- $meshLabels := dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled" -}}
{{- $meshAnnotations := dict "sidecar.istio.io/inject" "false" "linkerd.io/inject" "disabled" "consul.hashicorp.com/connect-inject" "false" -}}
{{- include "waiter.head" (list . "batch/v1" "Job" .namespace (dict "helm.sh/hook-weight" .weight "helm.sh/hook-output-log-policy" $logs)) }}
spec:
  backoffLimit: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  ttlSecondsAfterFinished: {{ int64 $v.ttlSecondsAfterFinished }}
  template:
    metadata:
      labels: {{- include "waiter.strings" (list $meshLabels $v.labels $v.podLabels .labels) | nindent 8 }}
      annotations: {{- include "waiter.strings" (list $meshAnnotations $v.podAnnotations) | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- /* On the pod, because the Job's own deadline would delete the pod and its log. */}}
      activeDeadlineSeconds: {{ include "waiter.seconds" (list (printf "waiter: the timeout of %s" .stage.name) .stage.timeout) | add 30 }}
      serviceAccountName: {{ toJson .account }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      {{- range $key, $value := pick $v "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with $v.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - {{ ternary . (dict "name" .) (kindIs "map" .) | toJson }}
        {{- end }}
      {{- end }}
      securityContext: {{ toJson $v.podSecurityContext }}
      containers:
        - name: waiter
          image: {{ include "waiter.image" $v.image | toJson }}
          {{- with $v.image.pullPolicy }}
          imagePullPolicy: {{ toJson . }}
          {{- end }}
          args: {{ concat .stage.args (ternary list (list "--log-format" $v.logFormat) (eq $v.logFormat "text")) | toJson }}
          {{- with $v.env }}
          env: {{ toJson . }}
          {{- end }}
          resources: {{ toJson $v.resources }}
          securityContext: {{ toJson $v.securityContext }}
          terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}
