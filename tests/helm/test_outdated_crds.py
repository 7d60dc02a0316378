"""Comparing the chart's crds/ with the live ones."""

import json

from tests.support.helm import write_chart
from tests.support.kinds import Kind


def large_kind(seed):
    """About the size of the Prometheus CRD: 1,700 fields, and over half a megabyte with their descriptions."""

    def node(path, depth):
        leaf = {"type": "string", "description": f"What {path} is for. " * 5}
        children = (
            {f"someField{seed}x{index}": node(f"{path}.field{index}", depth - 1) for index in range(12)}
            if depth
            else None
        )
        return {"type": "object", "properties": children} if children else leaf

    spec = node("spec.configuration.of", 3)
    spec["properties"]["list"] = {"type": "array", "items": {"type": "object", "additionalProperties": node("map", 1)}}
    spec["properties"]["pod"] = {
        "type": "object",
        "x-kubernetes-embedded-resource": True,
        "x-kubernetes-preserve-unknown-fields": True,
    }
    return Kind(schema={"type": "object", "properties": {"spec": spec, "metadata": {"type": "object"}}})


def test_large_crds_two_subcharts_down(api, helm3, chart, waiter):
    kinds = [large_kind(seed) for seed in range(6)]
    parent = chart({"crds": {"compare": True}})
    write_chart(parent / "charts/middle", snippet=None)

    def ship(crds):
        write_chart(
            parent / "charts/middle/charts/deep",
            snippet=None,
            crds=[f"---\n{json.dumps(crd, indent=1)}\n" for crd in crds],
        )

    crds = [kind.crd() for kind in kinds]
    assert sum(len(json.dumps(crd)) for crd in crds) > 3_000_000
    ship(crds)
    helm3.deploy(parent).ends(0)

    (version,) = crds[0]["spec"]["versions"]
    version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["brandNew"] = {"type": "string"}
    crds[1]["spec"]["versions"].append(crds[1]["spec"]["versions"][0] | {"name": "v2", "storage": False})
    ship(crds)
    said = (
        kinds[0].name,
        "lacks spec.brandNew",
        kinds[1].name,
        "version v2 is not served",
        "helm show crds CHART | waiter apply-crds -f -",
    )
    assert helm3.deploy(parent).ends(1, *said, within=55).err.count("helm show crds") == 1

    shown = helm3("show", "crds", parent).ends(0).out
    waiter("apply-crds", "-f", "-", stdin=shown, kubeconfig=api.kubeconfig()).ends(0)
    helm3.deploy(parent).ends(0)
    for crd in crds:
        api.delete(crd)
