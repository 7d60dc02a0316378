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
