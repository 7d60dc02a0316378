{{- /*
waiter: hook Jobs that hold a release until its CRDs and custom resources are ready.

    {{ include "waiter.hook" . }}

This file stands alone, so that it can be copied into a chart's templates/. Only "waiter.hook" is public. Helpers take
a dict, and those that return data fill in a dict of the caller's. It is generated from chart-snippet/source.
*/ -}}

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

{{- /* Checks each key of `given` against `shapes`, from "waiter.facts", and drops those that are null. */ -}}
{{- define "waiter.checkShapes" -}}
  {{- include "waiter.checkKeys" (dict "place" .place "given" .given "known" (keys .shapes)) -}}
  {{- range $key, $value := .given -}}
    {{- $shape := get $.shapes $key -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $.given $key -}}
    {{- else if not (has (kindOf $value) $shape.kinds) -}}
      {{- fail (printf "%s: %s must be %s" $.place $key $shape.like) -}}
    {{- else if and $shape.pattern (not (regexMatch $shape.pattern (toJson $value | trimAll "\""))) -}}
      {{- fail (printf "%s: %s must be %s" $.place $key $shape.like) -}}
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
  {{- include "waiter.checkKeys" (dict "place" "waiter" "given" $given "known" (append (keys $v) "global")) -}}
  {{- range $key, $value := omit $given "global" -}}
    {{- $default := get $v $key -}}
    {{- if kindIs "invalid" $value -}}
      {{- $_ := unset $given $key -}}
    {{- else if and (has (kindOf $default) (list "map" "slice" "bool")) (ne (kindOf $default) (kindOf $value)) -}}
      {{- fail (printf "waiter.%s must be like %s" $key (toJson $default)) -}}
    {{- else if has $key (list "image" "hook" "release" "crds" "guard" "serviceAccount" "rbac" "networkPolicy" "report") -}}
      {{- include "waiter.checkKeys" (dict "place" (print "waiter." $key) "given" $value "known" (keys $default)) -}}
    {{- end -}}
  {{- end -}}
  {{- /* In a dependency, Helm has merged the defaults already, and a key that is missing was removed with a null. */ -}}
  {{- if hasKey $given "global" -}}
    {{- range list "resources" "podSecurityContext" "securityContext" "nodeSelector" -}}
      {{- $_ := set $v . dict -}}
    {{- end -}}
  {{- end -}}
  {{- $shared := ((.root.Values.global | default dict).waiter | default dict).image | default dict -}}
  {{- include "waiter.checkKeys" (dict "place" "global.waiter.image" "given" $shared "known" (keys $v.image)) -}}
  {{- include "waiter.overlay" (dict "given" $given "into" $v) -}}
  {{- $_ := merge $v.image $shared -}}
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

{{- /* The chart's crds/, and what is known of kinds. */ -}}

{{- /* Fills `into` with NAME: {spec, file}, for this chart and its enabled subcharts. */ -}}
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
            {{- if not (hasKey $.into .metadata.name) -}}
              {{- $_ := set $.into .metadata.name (dict "spec" .spec "file" (print $.path $file)) -}}
            {{- end -}}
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
    {{- range $found.spec.versions -}}
      {{- $served = ternary (append $served .) $served (not (empty .served)) -}}
    {{- end -}}
    {{- if and $served (not (has $name ($.c.v.crds.exclude | default list))) -}}
      {{- $hint := printf "It comes from the chart's %s. Helm applies crds/ only on a first install without --skip-crds, and never updates a CRD. Apply them: helm show crds CHART | kubectl apply --server-side --force-conflicts -f -" $found.file -}}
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

{{- /* Adds `scopes` (by plural.group), `plurals` (by any other spelling) and `children` (by group) to the context. */ -}}
{{- define "waiter.indexKinds" -}}
  {{- $scopes := .facts.scopes -}}
  {{- $plurals := .facts.plurals -}}
  {{- $children := dict -}}
  {{- $ownable := .v.rbac.children | default list -}}
  {{- range $name, $found := .crds -}}
    {{- $_ := set $scopes $name $found.spec.scope -}}
    {{- $_ := set $plurals (printf "%s.%s" (lower $found.spec.names.kind) $found.spec.group) $name -}}
    {{- $_ := set $children $found.spec.group (get $children $found.spec.group | default dict) -}}
    {{- if ne (toString $found.spec.scope) "Cluster" -}}
      {{- $_ := set (get $children $found.spec.group) $name true -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set . "scopes" $scopes -}}
  {{- $_ := set . "plurals" $plurals -}}
  {{- range $ownable -}}
    {{- $_ := include "waiter.scope" (dict "c" $ "place" "waiter.rbac.children" "resource" .) -}}
    {{- $group := include "waiter.group" . -}}
    {{- $_ := set $children $group (set (get $children $group | default dict) . true) -}}
  {{- end -}}
  {{- $_ := set . "children" $children -}}
{{- end -}}

{{- define "waiter.group" -}}
  {{- splitList "." . | rest | join "." -}}
{{- end -}}

{{- /* "Cluster" or nothing, for a `resource` that must be written plural.group, with the `scope` that was given */ -}}
{{- define "waiter.scope" -}}
  {{- $resource := toString .resource -}}
  {{- if not (has (.scope | default "") (list "" "Cluster" "Namespaced")) -}}
    {{- fail (printf "%s: scope must be Cluster or Namespaced" .place) -}}
  {{- end -}}
  {{- if not (hasKey .c.scopes $resource) -}}
    {{- with get .c.plurals $resource -}}
      {{- fail (printf "%s: resource %q must be plural.group, which is %s" $.place $resource .) -}}
    {{- end -}}
    {{- $isGrouped := regexMatch "^[a-z0-9-]+([.][a-z0-9-]+)+$" $resource -}}
    {{- $hasVersion := regexMatch "^[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?([.]|$)" $resource -}}
    {{- if or $hasVersion (not $isGrouped) -}}
      {{- fail (printf "%s: resource %q must be plural.group in lower case, like certificates.cert-manager.io (or services, for the core group)" .place $resource) -}}
    {{- end -}}
  {{- end -}}
  {{- if eq (get .c.scopes $resource | default .scope | toString) "Cluster" }}Cluster{{ end -}}
{{- end -}}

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

{{- /* The manifests of one stage. */ -}}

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

{{- /* The start of a manifest of `hook`, with `apiVersion` and `kind`, and optionally `namespace` and `annotations` */ -}}
{{- define "waiter.head" -}}
{{- $hook := .hook }}
---
apiVersion: {{ .apiVersion }}
kind: {{ .kind }}
metadata:
  name: {{ $hook.name | quote }}
  {{- with .namespace }}
  namespace: {{ toJson . }}
  {{- end }}
  labels: {{- include "waiter.strings" (list $hook.v.labels $hook.labels) | nindent 4 }}
  annotations: {{- include "waiter.strings" (list $hook.v.annotations $hook.annotations .annotations) | nindent 4 }}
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
{{- $hook := dict "root" .c.root "v" $v "stage" $stage "name" $name "namespace" $release.Namespace "labels" $labels "annotations" $annotations "weight" $weight -}}
{{- $_ := set $hook "account" ($v.serviceAccount.name | default $name) -}}
{{- if not $v.serviceAccount.name }}
{{- if not $v.serviceAccount.create }}{{ fail "waiter.serviceAccount.name must name an account when waiter.serviceAccount.create is false" }}{{ end }}
{{- include "waiter.head" (dict "hook" $hook "apiVersion" "v1" "kind" "ServiceAccount" "namespace" $release.Namespace) }}
{{- /* Policies ask this of every account. The hook's own pod overrides it. */}}
automountServiceAccountToken: false
{{- end }}
{{- if $v.rbac.create }}
{{- include "waiter.roles" $hook }}
{{- end }}
{{- with $stage.document }}
{{- include "waiter.head" (dict "hook" $hook "apiVersion" "v1" "kind" "ConfigMap" "namespace" $release.Namespace) }}
data:
  waiter.yaml: | {{- nindent 4 . }}
{{- end }}
{{- if $v.networkPolicy.enabled }}
{{- include "waiter.head" (dict "hook" $hook "apiVersion" "networking.k8s.io/v1" "kind" "NetworkPolicy" "namespace" $release.Namespace) }}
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
{{- with without $events "test" }}
{{- include "waiter.job" (set $hook "events" .) }}
{{- end }}
{{- if has "test" $events }}
{{- include "waiter.testPod" $hook }}
{{- end }}
{{ end -}}

{{- define "waiter.roles" -}}
{{- range $namespace, $rules := .stage.grants }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- include "waiter.head" (dict "hook" $ "apiVersion" "rbac.authorization.k8s.io/v1" "kind" $kind "namespace" $namespace) }}
rules:
  {{- range $rule, $named := $rules }}
  {{- $words := splitList " " $rule }}
  {{- $type := splitList "." (first $words) }}
  {{- $names := keys $named }}
  - apiGroups: [{{ rest $type | join "." | toJson }}]
    resources: [{{ first $type | toJson }}]
    {{- if not (has "" $names) }}
    resourceNames: {{ sortAlpha $names | toJson }}
    {{- end }}
    verbs: {{ rest $words | toJson }}
  {{- end }}
{{- include "waiter.head" (dict "hook" $ "apiVersion" "rbac.authorization.k8s.io/v1" "kind" (print $kind "Binding") "namespace" $namespace) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ toJson $.account }}, namespace: {{ toJson $.namespace }}}
{{- end }}
{{- end -}}

{{- /* "true" under Helm's own command. A program that embeds Helm, such as Flux, has no commit to report. */ -}}
{{- define "waiter.isHelmsCommand" -}}
  {{- if .Capabilities.HelmVersion.GitCommit }}true{{ end -}}
{{- end -}}

{{- /* The annotation that makes Helm print the hook's log. It crashes Flux's helm-controller, so Flux never gets it. */ -}}
{{- define "waiter.logPolicy" -}}
  {{- $log := .v.report.log | default "failure" -}}
  {{- if not (has $log (list "failure" "always" "never")) -}}
    {{- fail "waiter.report.log must be failure, always or never" -}}
  {{- end -}}
  {{- if and (include "waiter.isHelmsCommand" .root) (ne $log "never") -}}
    helm.sh/hook-output-log-policy: {{ if or .stage.alwaysLog (eq $log "always") }}hook-succeeded,{{ end }}hook-failed
  {{- end -}}
{{- end -}}

{{- define "waiter.job" -}}
{{- $template := include "waiter.podTemplate" . | fromYaml -}}
{{- $annotations := merge (include "waiter.logPolicy" . | fromYaml) (dict "helm.sh/hook" (join "," .events) "helm.sh/hook-weight" (toString .weight)) -}}
{{- include "waiter.head" (dict "hook" . "apiVersion" "batch/v1" "kind" "Job" "namespace" .namespace "annotations" $annotations) }}
spec:
  backoffLimit: 0
  {{- /* This one deletes the pod and its log, so it is only for a Job that gets no pod. It leaves time for one that replaces an evicted pod. */}}
  activeDeadlineSeconds: {{ mul 2 (int64 ($template.spec.activeDeadlineSeconds | default 86400)) }}
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  {{- /* Flux takes a Job that has a TTL and is gone for a success. Helm's own command must have time to see it end. */}}
  {{- if include "waiter.isHelmsCommand" .root }}
  ttlSecondsAfterFinished: {{ max 300 (int64 .v.ttlSecondsAfterFinished) }}
  {{- end }}
  template: {{- toYaml $template | nindent 4 }}
{{- end -}}

{{- /* `helm test --logs` asks for a pod of each hook's name, once all have run. So this is no Job, and it stays. */ -}}
{{- define "waiter.testPod" -}}
{{- $template := include "waiter.podTemplate" . | fromYaml -}}
{{- $own := dict "helm.sh/hook" "test" "helm.sh/hook-weight" (toString .weight) "helm.sh/hook-delete-policy" "before-hook-creation" -}}
{{- $annotations := merge $own (include "waiter.logPolicy" . | fromYaml) $template.metadata.annotations -}}
{{- $hook := set (omit . "labels") "labels" $template.metadata.labels -}}
{{- include "waiter.head" (dict "hook" $hook "apiVersion" "v1" "kind" "Pod" "namespace" .namespace "annotations" $annotations) }}
spec: {{- toYaml $template.spec | nindent 2 }}
{{- end -}}

{{- define "waiter.podTemplate" -}}
{{- /* A sidecar would keep the pod running, and the Job would never end. */ -}}
{{- $meshLabels := dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled" -}}
{{- $meshAnnotations := dict "sidecar.istio.io/inject" "false" "linkerd.io/inject" "disabled" "consul.hashicorp.com/connect-inject" "false" -}}
{{- $pod := include "waiter.pod" . | fromYaml -}}
{{- include "waiter.mergePodSpec" (dict "given" (deepCopy .v.podSpec) "into" $pod) -}}
metadata:
  labels: {{- include "waiter.strings" (list $meshLabels .v.labels .v.podLabels .labels) | nindent 4 }}
  annotations: {{- include "waiter.strings" (list $meshAnnotations .v.podAnnotations) | nindent 4 }}
spec: {{- toYaml $pod | nindent 2 }}
{{- end -}}

{{- define "waiter.pod" -}}
{{- $v := .v -}}
{{- $timeout := include "waiter.seconds" (dict "place" (print "waiter: the timeout of " .stage.name) "duration" .stage.timeout) -}}
{{- $startup := include "waiter.seconds" (dict "place" "waiter.startupTimeout" "duration" $v.startupTimeout) -}}
restartPolicy: Never
activeDeadlineSeconds: {{ add $timeout (max $startup 5) }}
serviceAccountName: {{ toJson .account }}
automountServiceAccountToken: true
enableServiceLinks: false
{{- range $key, $value := pick $v "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with include "waiter.pullSecrets" . | fromJsonArray }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext: {{ toJson $v.podSecurityContext }}
containers:
  - name: waiter
    image: {{ include "waiter.image" . | toJson }}
    {{- with include "waiter.render" (dict "text" ($v.image.pullPolicy | default "") "root" .root) }}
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

{{- /* Like "waiter.overlay", but a container named waiter is merged over the hook's own, and others are added. */ -}}
{{- define "waiter.mergePodSpec" -}}
  {{- $own := first .into.containers -}}
  {{- range $container := .given.containers -}}
    {{- if eq ($container.name | default "waiter") "waiter" -}}
      {{- include "waiter.overlay" (dict "given" $container "into" $own) -}}
    {{- else -}}
      {{- $_ := set $.into "containers" (append $.into.containers $container) -}}
    {{- end -}}
  {{- end -}}
  {{- include "waiter.overlay" (dict "given" (omit .given "containers") "into" .into) -}}
{{- end -}}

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

{{- /* Generated by chart-snippet/generate.py, from values.yaml and the waiter's own tables. */ -}}

{{- define "waiter.version" }}0.3.0{{ end -}}

{{- define "waiter.defaults" -}}
enabled: true
image: {"registry": "", "repository": "", "tag": "", "digest": "", "pullPolicy": "", "pullSecrets": []}
timeout: "4m"
startupTimeout: "5m"
stableFor: ""
settle: ""
unknown: ""
owned: ""
giveUpAfter: ""
preexisting: "wait"
reportOnly: false
healthCheckExprs: []
overrides: []
targets: []
hook: {"events": ["post-install", "post-upgrade"], "weight": 0}
release: {"enabled": false, "by": "record", "name": "", "workloads": false, "resources": [], "apiGroups": [], "namespaces": []}
prerequisites: []
crds: {"auto": true, "compare": false, "exclude": [], "weight": -20, "timeout": "1m"}
stages: {}
guard: {"enabled": false, "allowDelete": [], "timeout": "1m"}
storageNamespace: ""
serviceAccount: {"create": true, "name": ""}
rbac: {"create": true, "leases": true, "events": false, "diagnose": false, "children": []}
report: {"log": "failure", "events": false, "object": {}, "jobStatus": false}
networkPolicy: {"enabled": false, "ports": [443, 6443], "to": []}
resources: {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"cpu": "500m", "memory": "256Mi"}}
podSecurityContext: {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}}
securityContext: {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}}
nodeSelector: {"kubernetes.io/os": "linux"}
tolerations: []
affinity: {}
priorityClassName: ""
labels: {}
annotations: {}
podLabels: {}
podAnnotations: {}
env: []
logFormat: "text"
podSpec: {}
ttlSecondsAfterFinished: 86400
{{- end -}}

{{- define "waiter.facts" -}}
{
"crds": "customresourcedefinitions.apiextensions.k8s.io",
"lookAhead": 200,
"lookBack": 20,
"workloads": ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "apiservices.apiregistration.k8s.io"],
"mostWatchedByName": 20,
"patterns": {"name": "^[^\\s/%]{1,253}$", "namespace": "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", "crd": "^[a-z0-9-]+(\\.[a-z0-9-]+)+$"},
"builtInGroups": ["", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps", "authentication.k8s.io", "authorization.k8s.io", "autoscaling", "batch", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "extensions", "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "networking.k8s.io", "node.k8s.io", "policy", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io"],
"beneath": ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "pods", "replicasets.apps", "jobs.batch", "persistentvolumeclaims", "events"],
"owned": ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "pods"],
"standsFor": {"subscriptions.operators.coreos.com": "clusterserviceversions.operators.coreos.com"},
"childGroups": {"cert-manager.io": ["acme.cert-manager.io"]},
"scopes": {"configmaps": "Namespaced", "endpoints": "Namespaced", "events": "Namespaced", "limitranges": "Namespaced", "namespaces": "Cluster", "nodes": "Cluster", "persistentvolumeclaims": "Namespaced", "persistentvolumes": "Cluster", "pods": "Namespaced", "podtemplates": "Namespaced", "replicationcontrollers": "Namespaced", "resourcequotas": "Namespaced", "secrets": "Namespaced", "serviceaccounts": "Namespaced", "services": "Namespaced", "mutatingwebhookconfigurations.admissionregistration.k8s.io": "Cluster", "validatingwebhookconfigurations.admissionregistration.k8s.io": "Cluster", "validatingadmissionpolicies.admissionregistration.k8s.io": "Cluster", "validatingadmissionpolicybindings.admissionregistration.k8s.io": "Cluster", "mutatingadmissionpolicies.admissionregistration.k8s.io": "Cluster", "mutatingadmissionpolicybindings.admissionregistration.k8s.io": "Cluster", "customresourcedefinitions.apiextensions.k8s.io": "Cluster", "apiservices.apiregistration.k8s.io": "Cluster", "controllerrevisions.apps": "Namespaced", "daemonsets.apps": "Namespaced", "deployments.apps": "Namespaced", "replicasets.apps": "Namespaced", "statefulsets.apps": "Namespaced", "horizontalpodautoscalers.autoscaling": "Namespaced", "cronjobs.batch": "Namespaced", "jobs.batch": "Namespaced", "certificatesigningrequests.certificates.k8s.io": "Cluster", "leases.coordination.k8s.io": "Namespaced", "endpointslices.discovery.k8s.io": "Namespaced", "flowschemas.flowcontrol.apiserver.k8s.io": "Cluster", "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io": "Cluster", "ingresses.networking.k8s.io": "Namespaced", "ingressclasses.networking.k8s.io": "Cluster", "ipaddresses.networking.k8s.io": "Cluster", "networkpolicies.networking.k8s.io": "Namespaced", "servicecidrs.networking.k8s.io": "Cluster", "runtimeclasses.node.k8s.io": "Cluster", "poddisruptionbudgets.policy": "Namespaced", "clusterrolebindings.rbac.authorization.k8s.io": "Cluster", "clusterroles.rbac.authorization.k8s.io": "Cluster", "rolebindings.rbac.authorization.k8s.io": "Namespaced", "roles.rbac.authorization.k8s.io": "Namespaced", "deviceclasses.resource.k8s.io": "Cluster", "resourceclaims.resource.k8s.io": "Namespaced", "resourceclaimtemplates.resource.k8s.io": "Namespaced", "resourceslices.resource.k8s.io": "Cluster", "priorityclasses.scheduling.k8s.io": "Cluster", "csidrivers.storage.k8s.io": "Cluster", "csinodes.storage.k8s.io": "Cluster", "csistoragecapacities.storage.k8s.io": "Namespaced", "storageclasses.storage.k8s.io": "Cluster", "volumeattachments.storage.k8s.io": "Cluster", "volumeattributesclasses.storage.k8s.io": "Cluster"},
"plurals": {"configmap": "configmaps", "endpoints": "endpoints", "event": "events", "limitrange": "limitranges", "namespace": "namespaces", "node": "nodes", "persistentvolumeclaim": "persistentvolumeclaims", "persistentvolume": "persistentvolumes", "pod": "pods", "podtemplate": "podtemplates", "replicationcontroller": "replicationcontrollers", "resourcequota": "resourcequotas", "secret": "secrets", "serviceaccount": "serviceaccounts", "service": "services", "mutatingwebhookconfiguration.admissionregistration.k8s.io": "mutatingwebhookconfigurations.admissionregistration.k8s.io", "validatingwebhookconfiguration.admissionregistration.k8s.io": "validatingwebhookconfigurations.admissionregistration.k8s.io", "validatingadmissionpolicy.admissionregistration.k8s.io": "validatingadmissionpolicies.admissionregistration.k8s.io", "validatingadmissionpolicybinding.admissionregistration.k8s.io": "validatingadmissionpolicybindings.admissionregistration.k8s.io", "mutatingadmissionpolicy.admissionregistration.k8s.io": "mutatingadmissionpolicies.admissionregistration.k8s.io", "mutatingadmissionpolicybinding.admissionregistration.k8s.io": "mutatingadmissionpolicybindings.admissionregistration.k8s.io", "customresourcedefinition.apiextensions.k8s.io": "customresourcedefinitions.apiextensions.k8s.io", "apiservice.apiregistration.k8s.io": "apiservices.apiregistration.k8s.io", "controllerrevision.apps": "controllerrevisions.apps", "daemonset.apps": "daemonsets.apps", "deployment.apps": "deployments.apps", "replicaset.apps": "replicasets.apps", "statefulset.apps": "statefulsets.apps", "horizontalpodautoscaler.autoscaling": "horizontalpodautoscalers.autoscaling", "cronjob.batch": "cronjobs.batch", "job.batch": "jobs.batch", "certificatesigningrequest.certificates.k8s.io": "certificatesigningrequests.certificates.k8s.io", "lease.coordination.k8s.io": "leases.coordination.k8s.io", "endpointslice.discovery.k8s.io": "endpointslices.discovery.k8s.io", "flowschema.flowcontrol.apiserver.k8s.io": "flowschemas.flowcontrol.apiserver.k8s.io", "prioritylevelconfiguration.flowcontrol.apiserver.k8s.io": "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io", "ingress.networking.k8s.io": "ingresses.networking.k8s.io", "ingressclass.networking.k8s.io": "ingressclasses.networking.k8s.io", "ipaddress.networking.k8s.io": "ipaddresses.networking.k8s.io", "networkpolicy.networking.k8s.io": "networkpolicies.networking.k8s.io", "servicecidr.networking.k8s.io": "servicecidrs.networking.k8s.io", "runtimeclass.node.k8s.io": "runtimeclasses.node.k8s.io", "poddisruptionbudget.policy": "poddisruptionbudgets.policy", "clusterrolebinding.rbac.authorization.k8s.io": "clusterrolebindings.rbac.authorization.k8s.io", "clusterrole.rbac.authorization.k8s.io": "clusterroles.rbac.authorization.k8s.io", "rolebinding.rbac.authorization.k8s.io": "rolebindings.rbac.authorization.k8s.io", "role.rbac.authorization.k8s.io": "roles.rbac.authorization.k8s.io", "deviceclass.resource.k8s.io": "deviceclasses.resource.k8s.io", "resourceclaim.resource.k8s.io": "resourceclaims.resource.k8s.io", "resourceclaimtemplate.resource.k8s.io": "resourceclaimtemplates.resource.k8s.io", "resourceslice.resource.k8s.io": "resourceslices.resource.k8s.io", "priorityclass.scheduling.k8s.io": "priorityclasses.scheduling.k8s.io", "csidriver.storage.k8s.io": "csidrivers.storage.k8s.io", "csinode.storage.k8s.io": "csinodes.storage.k8s.io", "csistoragecapacity.storage.k8s.io": "csistoragecapacities.storage.k8s.io", "storageclass.storage.k8s.io": "storageclasses.storage.k8s.io", "volumeattachment.storage.k8s.io": "volumeattachments.storage.k8s.io", "volumeattributesclass.storage.k8s.io": "volumeattributesclasses.storage.k8s.io"},
"settings": {"stableFor": {"kinds": ["string", "float64", "int", "int64"], "like": "a duration, like 90s, 5m or 1h30m", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+)|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|\u00b5s|ms|s|m|h))+)$"}, "settle": {"kinds": ["string", "float64", "int", "int64"], "like": "a duration, like 15s, or never", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+)|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|\u00b5s|ms|s|m|h))+)$|^never$"}, "unknown": {"kinds": ["string"], "like": "wait, pass or fail", "pattern": "^(wait|pass|fail)$"}, "owned": {"kinds": ["bool"], "like": "true or false"}, "giveUpAfter": {"kinds": ["string", "float64", "int", "int64"], "like": "a duration, like 90s, 5m or 1h30m", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+)|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|\u00b5s|ms|s|m|h))+)$"}},
"target": {"crd": {"kinds": ["string"], "like": "text; put it in quotes"}, "versions": {"kinds": ["string", "slice"], "like": "text or a list"}, "fields": {"kinds": ["string", "slice"], "like": "text or a list"}, "schemas": {"kinds": ["map"], "like": "a mapping"}, "resource": {"kinds": ["string"], "like": "text; put it in quotes"}, "scope": {"kinds": ["string"], "like": "Cluster or Namespaced", "pattern": "^(Cluster|Namespaced)$"}, "name": {"kinds": ["string"], "like": "text; put it in quotes"}, "namespace": {"kinds": ["string"], "like": "text; put it in quotes"}, "selector": {"kinds": ["string"], "like": "text; put it in quotes"}, "fieldSelector": {"kinds": ["string"], "like": "text; put it in quotes"}, "all": {"kinds": ["bool"], "like": "true or false"}, "allNamespaces": {"kinds": ["bool"], "like": "true or false"}, "minCount": {"kinds": ["float64", "int", "int64", "string"], "like": "a whole number of at least 0", "pattern": "^[0-9]+$"}, "for": {"kinds": ["string", "slice"], "like": "text or a list"}, "failOn": {"kinds": ["string", "slice"], "like": "text or a list"}, "like": {"kinds": ["slice"], "like": "a list of statuses"}, "settle": {"kinds": ["string", "float64", "int", "int64"], "like": "a duration, like 15s, or never", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+)|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|\u00b5s|ms|s|m|h))+)$|^never$"}, "unknown": {"kinds": ["string"], "like": "wait, pass or fail", "pattern": "^(wait|pass|fail)$"}, "ignoreGeneration": {"kinds": ["bool"], "like": "true or false"}, "admits": {"kinds": ["map"], "like": "a mapping"}, "crdMayBeAbsent": {"kinds": ["bool"], "like": "true or false"}, "hint": {"kinds": ["string"], "like": "text; put it in quotes"}, "owned": {"kinds": ["bool"], "like": "true or false"}, "optional": {"kinds": ["bool"], "like": "true or false"}},
"override": {"resource": {"kinds": ["string"], "like": "text; put it in quotes"}, "name": {"kinds": ["string"], "like": "text; put it in quotes"}, "namespace": {"kinds": ["string"], "like": "text; put it in quotes"}, "optional": {"kinds": ["bool"], "like": "true or false"}, "for": {"kinds": ["string", "slice"], "like": "text or a list"}, "failOn": {"kinds": ["string", "slice"], "like": "text or a list"}, "like": {"kinds": ["slice"], "like": "a list of statuses"}, "settle": {"kinds": ["string", "float64", "int", "int64"], "like": "a duration, like 15s, or never", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+)|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|\u00b5s|ms|s|m|h))+)$|^never$"}, "owned": {"kinds": ["bool"], "like": "true or false"}, "unknown": {"kinds": ["string"], "like": "wait, pass or fail", "pattern": "^(wait|pass|fail)$"}, "ignoreGeneration": {"kinds": ["bool"], "like": "true or false"}, "skip": {"kinds": ["bool"], "like": "true or false"}},
"healthCheck": {"apiVersion": {"kinds": ["string"], "like": "text; put it in quotes"}, "kind": {"kinds": ["string"], "like": "text; put it in quotes"}, "current": {"kinds": ["string"], "like": "text; put it in quotes"}, "inProgress": {"kinds": ["string"], "like": "text; put it in quotes"}, "failed": {"kinds": ["string"], "like": "text; put it in quotes"}}
}
{{- end -}}
