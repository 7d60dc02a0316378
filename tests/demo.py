"""`make demo`: the example chart on a real control plane, without the waiter and with it."""

import time

from tests.support import tools
from tests.support.control_plane import ControlPlane
from tests.support.helm import Helm, example
from tests.support.node import Node
from tests.support.operator import Operator
from tests.support.workloads import set_pods, workload
from waiter import __version__

NEXT = f"""
Next, in your own chart:
  docker build -t REGISTRY/waiter:{__version__} . && docker push REGISTRY/waiter:{__version__}
  cp chart-snippet/templates/_waiter.tpl CHART/templates/
  echo '{{{{ include "waiter.hook" . }}}}' > CHART/templates/waiter.yaml
  helm upgrade --install NAME CHART --set waiter.image.repository=REGISTRY/waiter
"""


def main():
    tools.fetch_ahead("etcd", "helm3")
    print("Starting a control plane on loopback, a stand-in for the kubelet, and a Widget operator ...", flush=True)
    with ControlPlane() as plane, Node(plane.api), Operator(plane.api):
        api, chart = plane.api, example("widget", plane.folder)
        helm = Helm("helm3", plane.folder, api.kubeconfig())

        print("The chart has one Widget, the include line and an image. It has no other setting.", flush=True)

        def show(title, verb, release, *flags, code=0):
            print(f"\n{title}\n$ helm {verb} {release} ./widget {' '.join(flags)}", flush=True)
            began = time.monotonic()
            done = helm(verb, release, chart, *flags).ends(code)
            widget = api.call("GET", f"/apis/example.com/v1/namespaces/default/widgets/{release}")
            said = [f"{each['type']}={each['status']}" for each in widget.get("status", {}).get("conditions", [])]
            print(*done.err.splitlines(), *(line for line in done.out.splitlines() if "STATUS" in line), sep="\n")
            took = time.monotonic() - began
            print(f"-> Helm returned after {took:.0f}s. The Widget has {', '.join(said) or 'no status'}.")

        show("1. Plain Helm returns too early.", "install", "plain", "--wait", "--set=waiter.enabled=false")
        show("2. The hook holds the release until the Widget is ready.", "install", "held", "--wait")

        api.create(workload(api.call("GET", "/apis/example.com/v1/namespaces/default/widgets/held")))
        set_pods(api, "default", "no-secret")  # no kubelet runs here, so the pod gets a status that a real one wrote
        time.sleep(2)  # the server's times have steps of one second
        flags = "--set=waiter.giveUpAfter=5s"
        title = "3. The operator says Ready, but the Widget's pod cannot start. The hook gives up long before its 4m."
        show(title, "upgrade", "held", flags, code=1)

        (chart / "templates/hotfix.yaml").write_text("{apiVersion: v1, kind: ConfigMap, metadata: {name: hotfix}}")
        title = "4. A hotfix must go out all the same. Under reportOnly the fault is reported, and does not block it."
        show(title, "upgrade", "held", f"{flags},waiter.reportOnly=true")
        show("5. A broken upgrade fails, and says why.", "upgrade", "held", "--set=size=galactic", code=1)
    print(NEXT)


if __name__ == "__main__":
    main()
