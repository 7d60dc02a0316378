"""`waiter rbac` prints rules that suffice, that are all needed, and that the chart grants too."""

import json

import pytest
import yaml

from tests.support.kinds import Kind, ready


def permissions(roles):
    return {
        (role["metadata"].get("namespace", ""), group, resource, verb, name)
        for role in roles
        if role["kind"] in ("Role", "ClusterRole")
        for rule in role["rules"]
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for verb in rule["verbs"]
        for name in rule.get("resourceNames", [""])
    }


def test_the_rules_suffice_and_the_chart_grants_the_same(api, helm, namespace, widgets, make, chart, waiter, wait):
    other, wide, many, gone = (
        api.namespace(),
        Kind("Wide", scope="Cluster").install(api),
        Kind("Many").install(api),
        Kind(),
    )
    targets = [
        {"crd": widgets.name},
        {"crd": wide.name, "for": ["served"]},
        {"resource": widgets.name, "name": "a"},
        {"resource": widgets.name, "all": True, "namespace": other},
        {"resource": wide.name, "name": "a", "scope": "Cluster"},
        {"resource": "namespaces", "name": namespace},
        {"resource": "secrets", "selector": "absent=yes", "allNamespaces": True, "for": "delete"},
        {"resource": gone.name, "name": "a", "for": ["delete"], "crdMayBeAbsent": True},
        {"resource": widgets.name, "admits": widgets.object("probe")},
        *({"resource": many.name, "name": f"m{index}", "for": "delete"} for index in range(21)),
    ]
    rendered = helm.render(chart({"targets": targets, "rbac": {"events": True}}), "-n", namespace)
    (config_map,) = (api.create(obj) for obj in rendered if obj["kind"] == "ConfigMap")
    source = ("--configmap", config_map["metadata"]["name"])
    roles = list(
        yaml.safe_load_all(waiter("rbac", *source, "--events", kubeconfig=api.kubeconfig(namespace)).ends(0).out)
    )
    assert permissions(roles) == permissions(rendered)

    offline = waiter(
        "rbac", "--config=-", "--events", "-n", namespace, "-o", "json", stdin=json.dumps({"targets": targets})
    )
    assert {each[2] for each in permissions(roles) ^ permissions(json.loads(offline.ends(0).out)["items"])} == {
        "configmaps"
    }

    account, token = api.account(namespace)
    for role in roles:
        api.grant(namespace, account, role["rules"], role["metadata"].get("namespace", ""))
    running = wait(*source, token=token).says("does not exist yet").keeps_running()
    make("a", ready())
    api.create(widgets.object("b", other, ready()))
    api.create(wide.object("a", status=ready()))
    assert "forbidden" not in running.ends(0).err
    assert {verb for *_, verb, _ in permissions(roles)} == {"get", "list", "watch", "create"}


@pytest.mark.parametrize(
    ("values", "flags"),
    [
        ({"owned": True}, []),
        ({"rbac": {"diagnose": True}}, ["--diagnose"]),
        (
            {
                "overrides": [
                    {"resource": "widgets.example.com", "skip": True},
                    {"resource": "wides.example.com", "owned": True},
                ]
            },
            [],
        ),
        *(
            (
                {
                    "owned": True,
                    "overrides": [
                        {"resource": "certificates.cert-manager.io", "name": "web", **of_one},
                        {"resource": "certificates.cert-manager.io", **of_the_rest},
                    ],
                    "targets": [{"resource": "certificates.cert-manager.io", "all": True, **of_the_rest}],
                },
                [],
            )
            for of_the_rest, of_one in (
                ({"optional": True}, {"optional": False}),
                ({"optional": True}, {"settle": "1s"}),
                ({"for": "delete"}, {"for": "create"}),
                ({"owned": False}, {"owned": True}),
            )
        ),
        *(
            (
                {
                    "owned": True,
                    "overrides": [
                        {"resource": "certificates.cert-manager.io", "name": "web", **of_one},
                        {"resource": "certificates.cert-manager.io", "owned": False},
                    ],
                },
                [],
            )
            for of_one in ({"settle": "1s"}, {"optional": True})
        ),
        ({"report": {"events": True, "jobStatus": True}}, []),
        ({"report": {"object": {"apiVersion": "example.com/v1", "kind": "Policy", "name": "a", "namespace": "b"}}}, []),
    ],
)
def test_the_chart_and_the_command_grant_the_same_for_each_feature(offline_helm, chart, waiter, values, flags):
    targets = [
        {"resource": "widgets.example.com", "name": "a"},
        {"resource": "certificates.cert-manager.io", "all": True, "namespace": "other"},
        {"resource": "wides.example.com", "name": "a", "scope": "Cluster"},
        {"resource": "deployments.apps", "name": "a", "namespace": "third"},
        {"resource": "services", "name": "a", "namespace": "fourth"},
    ]
    rendered = offline_helm.render(chart({"targets": targets} | values), "-n", "prod")
    (document,) = (obj["data"]["waiter.yaml"] for obj in rendered if obj["kind"] == "ConfigMap")
    printed = yaml.safe_load_all(waiter("rbac", "--config=-", "-n", "prod", *flags, stdin=document).ends(0).out)
    assert {each[2] for each in permissions(rendered) ^ permissions(printed)} == {"configmaps"}
