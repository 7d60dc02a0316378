// `gate` is a copy of chart-snippet/gate.
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const operator = new k8s.helm.v3.Release("operator", { chart: "./operator" });

const gate = new k8s.helm.v3.Release(
  "gate",
  { chart: "./gate", valueYamlFiles: [new pulumi.asset.FileAsset("gate.values.yaml")] },
  { dependsOn: [operator] },
);

new k8s.helm.v3.Release("app", { chart: "./app" }, { dependsOn: [gate] });
