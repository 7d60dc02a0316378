{{- /*
Metadata for a resource that can be created only after its CRD and its webhook, which the same release brings.

While it does not exist, it is a hook that Helm never deletes. From then on it is an ordinary resource, which Helm takes
over by these marks. `keep` saves it from a rollback to the revision in which it was a hook, and from an uninstall.
*/ -}}
{{- define "once.metadata" -}}
{{- if hasPrefix "v3" .root.Capabilities.HelmVersion.Version -}}
  {{- fail "once.metadata needs Helm 4: Helm 3 drops the change of the upgrade that takes the resource over" -}}
{{- end -}}
{{- $release := .root.Release -}}
{{- $exists := false -}}
{{- if .root.Capabilities.APIVersions.Has (printf "%s/%s" .apiVersion .kind) -}}
  {{- $exists = lookup .apiVersion .kind $release.Namespace .name -}}
{{- end -}}
name: {{ .name | quote }}
labels:
  app.kubernetes.io/managed-by: Helm
annotations:
  meta.helm.sh/release-name: {{ $release.Name | quote }}
  meta.helm.sh/release-namespace: {{ $release.Namespace | quote }}
  helm.sh/resource-policy: keep
  {{- if not $exists }}
  helm.sh/hook: post-install,post-upgrade
  helm.sh/hook-weight: {{ .weight | quote }}
  helm.sh/hook-delete-policy: hook-failed
  {{- end }}
{{- end -}}
