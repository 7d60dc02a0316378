#!/bin/sh
# For Flux, and a chart that passes its `extraDeploy` or `extraObjects` through tpl.
# Usage: extra-deploy.sh chart-snippet/templates/_waiter.tpl extraDeploy > waiter-hook.yaml
# Commit the ConfigMap beside the HelmRelease, and give that `valuesFrom: [{kind: ConfigMap, name: waiter-hook}]`.
set -eu

cat <<END
apiVersion: v1
kind: ConfigMap
metadata:
  name: waiter-hook
data:
  values.yaml: |
    $2:
      - |
END
sed 's/^/        /' "$1"
echo '        {{ include "waiter.hook" . }}'
