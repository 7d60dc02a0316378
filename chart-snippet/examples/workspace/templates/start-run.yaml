{{- /*
The operator starts no run for a new spec. This hook asks for one, just before the waiter's.
In the Workspace's own template the annotation would not do: Helm 3 does not apply it twice, Helm 4 fails on the
conflict with the operator, and Flux's drift correction starts an apply each time that the operator takes it back.
*/ -}}
{{- $name := printf "%s-start-run" .Release.Name }}
{{- define "workspace.hook" }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: {{ quote . }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  {{- include "workspace.hook" -6 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  {{- include "workspace.hook" -6 }}
rules:
  - {apiGroups: [app.terraform.io], resources: [workspaces], resourceNames: [{{ .Release.Name | quote }}], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  {{- include "workspace.hook" -6 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  {{- include "workspace.hook" -5 }}
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: true
      securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: kubectl
          image: {{ .Values.kubectlImage | quote }}
          command: [kubectl]
          args:
            - annotate
            - --overwrite
            - workspaces.app.terraform.io/{{ .Release.Name }}
            - workspace.app.terraform.io/run-new=true
            - workspace.app.terraform.io/run-type=apply
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
