apiVersion: app.terraform.io/v1alpha2
kind: Workspace
metadata:
  name: {{ .Release.Name }}
spec:
  name: {{ .Release.Name }}
  organization: {{ .Values.organization | quote }}
  token:
    secretKeyRef: {name: hcp-terraform, key: token}
  applyMethod: auto  # with the default, a run waits for a person
  versionControl:
    repository: {{ .Values.repository | quote }}
    oAuthTokenID: {{ .Values.oAuthTokenID | quote }}
  terraformVariables:
    - {name: size, value: {{ .Values.size | quote }}}
