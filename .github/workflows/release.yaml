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
          sudo git config --system --add safe.directory "$PWD"
          sudo bash .ci/run

  example:
    runs-on: ubuntu-latest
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
          sleep 45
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
      - name: Under Flux, a failed wait fails the HelmRelease, says why, and leaves the controller alive
        env:
          SOURCE: ${{ github.server_url }}/${{ github.repository }}
        run: |
          flux install --components=source-controller,helm-controller
          flux create source git waiter --url="$SOURCE" --commit="$GITHUB_SHA" --ref-name="$GITHUB_REF"
          cat > gate.yaml <<END
          waiter:
            image: {repository: waiter, tag: test}
            timeout: 15s
            targets: [{resource: widgets.example.com, name: app, namespace: default}]
            report:
              object: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: gate}
          END
          flux create helmrelease gate --source=GitRepository/waiter --chart=chart-snippet/gate --values=gate.yaml --export |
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
      - uses: docker/build-push-action@v6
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
      - uses: azure/setup-helm@v4
      - name: Publish the library chart and the gate chart
        env:
          OWNER: ${{ steps.names.outputs.owner }}
          TOKEN: ${{ github.token }}
        run: |
          echo "$TOKEN" | helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          helm package chart-snippet chart-snippet/gate --destination dist
          for chart in dist/*.tgz; do helm push "$chart" "oci://$OWNER/charts"; done
