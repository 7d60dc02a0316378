name: release

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The lint and the tests
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0  # the tests run the image under bubblewrap
          sudo apt-get update -qq && sudo apt-get install -y -qq python3-venv
          sudo bash .ci/run

  example:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      matrix:
        helm: [v3.19.0, v4.2.0]
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
        with:
          version: ${{ matrix.helm }}
      - uses: helm/kind-action@v1
        with:
          cluster_name: example
      - name: Build the image
        run: |
          docker build -t waiter:test .
          kind load docker-image waiter:test --name example
      - name: The hook holds the release until the Widget is ready
        run: |
          chart=chart-snippet/examples/widget
          helm dependency build "$chart"
          helm install app "$chart" --set waiter.image.repository=waiter,waiter.image.tag=test &
          install=$!
          until kubectl get widget app; do kill -0 "$install"; sleep 2; done
          sleep 30
          kill -0 "$install"
          kubectl patch widget app --subresource=status --type=merge \
            -p '{"status": {"observedGeneration": 1, "conditions": [{"type": "Ready", "status": "True"}]}}'
          wait "$install"
      - name: A stale status fails the upgrade, with the reason
        run: |
          if helm upgrade app chart-snippet/examples/widget --reuse-values --set size=large,waiter.timeout=15s 2> log; then
            exit 1
          fi
          grep "the status is stale" log
      - uses: fluxcd/flux2/action@v2.8.8
        with:
          version: 2.8.8
      # Flux could fetch neither a pull request's commit nor a private repository.
      - name: Serve the gate chart from inside the cluster
        run: |
          helm package chart-snippet/gate --destination site
          helm repo index site
          kubectl create configmap charts --from-file=site
          kubectl apply -f - <<END
          apiVersion: v1
          kind: Pod
          metadata: {name: charts, labels: {app: charts}}
          spec:
            containers:
              - name: httpd
                image: busybox:1.37
                command: [httpd, -f, -p, "8080", -h, /site]
                readinessProbe: {httpGet: {path: /index.yaml, port: 8080}}
                volumeMounts: [{name: site, mountPath: /site}]
            volumes: [{name: site, configMap: {name: charts}}]
          END
          kubectl expose pod charts --port=8080
          kubectl wait pod/charts --for=condition=Ready --timeout=2m
      - name: Under Flux, a failed wait fails the HelmRelease, says why, and leaves the controller alive
        run: |
          flux install --components=source-controller,helm-controller
          flux create source helm charts --url=http://charts.default.svc:8080
          cat > gate.yaml <<END
          waiter:
            image: {repository: waiter, tag: test}
            timeout: 15s
            targets: [{resource: widgets.example.com, name: app, namespace: default}]
            report:
              object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: gate}
          END
          flux create helmrelease gate --source=HelmRepository/charts --chart=waiter-gate --values=gate.yaml --export |
            kubectl apply -f -
          kubectl wait helmrelease/gate -n flux-system --for=condition=Released=False --timeout=3m
          flux events --for HelmRelease/gate | grep "the status is stale"
          restarts='{.items[0].status.containerStatuses[0].restartCount}'
          test "$(kubectl get pods -n flux-system -l app=helm-controller -o jsonpath="$restarts")" = 0

  publish:
    if: github.ref_type == 'tag'
    needs: [check, example]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
      id-token: write  # cosign signs as this workflow, with no key to keep
    steps:
      - uses: actions/checkout@v4
      - name: The tag must be the project's version
        id: names
        run: |
          version="${GITHUB_REF_NAME#v}"
          grep -qxF "version: $version" chart-snippet/Chart.yaml
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "owner=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >> "$GITHUB_OUTPUT"
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: sigstore/cosign-installer@v3
      - uses: docker/build-push-action@v6
        id: image
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          sbom: true
          provenance: mode=max
          tags: ${{ steps.names.outputs.owner }}/waiter:${{ steps.names.outputs.version }}
          build-args: |
            SOURCE=${{ github.server_url }}/${{ github.repository }}
            REVISION=${{ github.sha }}
      - name: Sign the image
        env:
          IMAGE: ${{ steps.names.outputs.owner }}/waiter@${{ steps.image.outputs.digest }}
        run: cosign sign --yes "$IMAGE"
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - name: Publish and sign the library chart and the gate chart
        shell: bash  # for pipefail
        env:
          OWNER: ${{ steps.names.outputs.owner }}
          TOKEN: ${{ github.token }}
        run: |
          echo "$TOKEN" | helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          helm package chart-snippet chart-snippet/gate --destination dist
          for name in waiter waiter-gate; do
            helm push "dist/$name-${GITHUB_REF_NAME#v}.tgz" "oci://$OWNER/charts" 2>&1 | tee pushed
            cosign sign --yes "$OWNER/charts/$name@$(sed -n 's/^Digest: //p' pushed)"
          done
