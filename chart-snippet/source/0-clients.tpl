{{- /*
What the client's own object says of the release: Flux's HelmRelease, or the HelmChart of k3s and RKE2. A `lookup` that
is forbidden fails the whole render, so each is made only where the installer must have that permission anyway.
*/ -}}

{{- /* "true" under Helm's own command. A program that embeds Helm, such as Flux, has no commit to report. */ -}}
{{- define "waiter.isHelmsCommand" -}}
  {{- if .Capabilities.HelmVersion.GitCommit }}true{{ end -}}
{{- end -}}

{{- /* "true" if the hook is granted every custom group in the namespace, which the installer must then hold too */ -}}
{{- define "waiter.installerMayListHere" -}}
  {{- if and .v.rbac.create (include "waiter.waitsForRelease" .) (hasKey (include "waiter.reach" . | fromJson) "groups") }}true{{ end -}}
{{- end -}}

{{- /* "true" if no RoleBinding of the namespace can have given it that, so that it holds it in the whole cluster */ -}}
{{- define "waiter.installerMayListEverywhere" -}}
  {{- if include "waiter.installerMayListHere" . -}}
    {{- $mayBeATenant := false -}}
    {{- $namespace := .root.Release.Namespace -}}
    {{- range (lookup "rbac.authorization.k8s.io/v1" "RoleBinding" $namespace "").items -}}
      {{- if eq .roleRef.kind "ClusterRole" -}}
        {{- $mayBeATenant = or $mayBeATenant (not (regexMatch "^(view|edit|admin|system:.*)$" .roleRef.name)) -}}
      {{- else if not (hasKey (.metadata.labels | default dict) "waiter/hook") -}}
        {{- range (lookup "rbac.authorization.k8s.io/v1" "Role" $namespace .roleRef.name).rules -}}
          {{- $mayBeATenant = or $mayBeATenant (has "*" (.resources | default list)) -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
    {{- if not $mayBeATenant }}true{{ end -}}
  {{- end -}}
{{- end -}}

{{- /* At an upgrade, the labels of the last revision's record as JSON, if that is in the release's namespace */ -}}
{{- define "waiter.lastRecordsLabels" -}}
  {{- $release := .root.Release -}}
  {{- $name := printf "sh.helm.release.v1.%s.v%d" $release.Name (sub $release.Revision 1) -}}
  {{- $record := lookup "v1" "Secret" $release.Namespace $name -}}
  {{- if not $record -}}
    {{- $record = lookup "v1" "ConfigMap" $release.Namespace $name -}}
  {{- end -}}
  {{- dig "metadata" "labels" dict $record | toJson -}}
{{- end -}}

{{- /* The release's HelmRelease in `namespace`, as a JSON list. Helm's error quotes this name, so it holds the cure. */ -}}
{{- define "waiter: if HelmReleases may not be listed, set waiter.storageNamespace to the namespace of this one" -}}
  {{- $release := .c.root.Release -}}
  {{- $found := list -}}
  {{- range (lookup .apiVersion "HelmRelease" .namespace "").items -}}
    {{- $name := .spec.releaseName | default (list .spec.targetNamespace .metadata.name | compact | join "-") -}}
    {{- if gt (len $name) 53 -}}
      {{- $name = printf "%s-%s" (trunc 40 $name) (sha256sum $name | trunc 12) -}}
    {{- end -}}
    {{- if and (eq $name $release.Name) (eq (.spec.targetNamespace | default .metadata.namespace) $release.Namespace) (not .spec.kubeConfig) -}}
      {{- $found = append $found (dict
        "object" (dict "apiVersion" $.apiVersion "kind" "HelmRelease" "name" .metadata.name "namespace" .metadata.namespace)
        "storageNamespace" (.spec.storageNamespace | default .metadata.namespace)
        "crds" (dig "upgrade" "crds" "" .spec)
      ) -}}
    {{- end -}}
  {{- end -}}
  {{- toJson $found -}}
{{- end -}}

{{- /* Adds `flux` to the context, which is empty unless the HelmRelease is found, and takes `storageNamespace` from it. */ -}}
{{- define "waiter.findHelmRelease" -}}
  {{- $v := .v -}}
  {{- $release := .root.Release -}}
  {{- $apiVersion := "" -}}
  {{- range list "v2beta1" "v2beta2" "v2" -}}
    {{- if $.root.Capabilities.APIVersions.Has (printf "helm.toolkit.fluxcd.io/%s/HelmRelease" .) -}}
      {{- $apiVersion = print "helm.toolkit.fluxcd.io/" . -}}
    {{- end -}}
  {{- end -}}
  {{- $found := list -}}
  {{- if and $apiVersion (not (include "waiter.isHelmsCommand" .root)) -}}
    {{- $search := "waiter: if HelmReleases may not be listed, set waiter.storageNamespace to the namespace of this one" -}}
    {{- $mustFindIt := not (empty (and $v.crds.apply .crds)) -}}
    {{- if and $release.IsUpgrade (not $v.storageNamespace) (ne $v.guard.enabled "false") -}}
      {{- $mustFindIt = or $mustFindIt (empty (include "waiter.lastRecordsLabels" . | fromJson)) -}}
    {{- end -}}
    {{- if or $mustFindIt (include "waiter.installerMayListHere" .) -}}
      {{- $found = include $search (dict "c" . "apiVersion" $apiVersion "namespace" $release.Namespace) | fromJsonArray -}}
    {{- end -}}
    {{- if not $found -}}
      {{- $mayLook := $mustFindIt -}}
      {{- if not (or $mayLook $v.storageNamespace) -}}
        {{- $mayLook = include "waiter.installerMayListEverywhere" . -}}
      {{- end -}}
      {{- if $mayLook -}}
        {{- $found = include $search (dict "c" . "apiVersion" $apiVersion "namespace" "") | fromJsonArray -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $flux := ternary (first $found) dict (eq (len $found) 1) -}}
  {{- $_ := set . "flux" $flux -}}
  {{- $_ := set $v "storageNamespace" ($v.storageNamespace | default $flux.storageNamespace | default "") -}}
  {{- if and $flux $v.crds.apply .crds (ne (toString $flux.crds) "Skip") -}}
    {{- fail "waiter.crds.apply: Flux overwrites crds/ before the hook can check them. Add this to the HelmRelease's spec: upgrade: {crds: Skip}" -}}
  {{- end -}}
{{- end -}}

{{- /* At an upgrade, the failurePolicy of the release's HelmChart, if it has one that may be looked up */ -}}
{{- define "waiter.failurePolicy" -}}
  {{- $release := .root.Release -}}
  {{- if and $release.IsUpgrade (.root.Capabilities.APIVersions.Has "helm.cattle.io/v1/HelmChart") (not .v.storageNamespace) -}}
    {{- /* A recent k3s labels its records. It runs Helm as a cluster-admin. */ -}}
    {{- $isLabelled := hasKey (include "waiter.lastRecordsLabels" . | fromJson) "helmcharts.helm.cattle.io/configHash" -}}
    {{- if or $isLabelled (include "waiter.installerMayListEverywhere" .) -}}
      {{- range (lookup "helm.cattle.io/v1" "HelmChart" "" "").items -}}
        {{- $spec := .spec | default dict -}}
        {{- if and (eq .metadata.name $release.Name) (eq ($spec.targetNamespace | default .metadata.namespace) $release.Namespace) -}}
          {{- $config := dict -}}
          {{- if $.root.Capabilities.APIVersions.Has "helm.cattle.io/v1/HelmChartConfig" -}}
            {{- $config = lookup "helm.cattle.io/v1" "HelmChartConfig" .metadata.namespace .metadata.name -}}
          {{- end -}}
          {{- dig "spec" "failurePolicy" "" $config | default $spec.failurePolicy | default "reinstall" -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
