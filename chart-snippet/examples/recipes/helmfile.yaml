# helmfile sync. `gate` is a copy of chart-snippet/gate.
releases:
  - name: operator
    chart: ./operator
  - name: gate
    chart: ./gate
    values: [gate.values.yaml]
    needs: [operator]
  - name: app
    chart: ./app
    needs: [gate]
    disableValidationOnInstall: true  # for `helmfile apply`, whose diff runs before the CRD is there
