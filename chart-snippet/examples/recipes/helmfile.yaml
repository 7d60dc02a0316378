# `gate` is a copy of chart-snippet/gate.
releases:
  - name: operator
    chart: ./operator
  - name: gate
    chart: ./gate
    needs: [operator]
    atomic: true  # `helmfile apply` skips a release with no diff, even one whose hook has just failed
    values: [gate.values.yaml, gate-follows-app.yaml.gotmpl]
  - name: app
    chart: ./app
    needs: [gate]
    disableValidationOnInstall: true  # for `helmfile apply`, whose diff runs before the CRD is there
