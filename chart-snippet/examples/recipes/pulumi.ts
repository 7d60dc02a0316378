// `gate` is a copy of chart-snippet/gate.
import { createHash } from "node:crypto";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const operator = new k8s.helm.v3.Release("operator", { chart: "./operator" });

const app = { chart: "./app", version: "1.0.0", values: {} };

const gate = new k8s.helm.v3.Release(
  "gate",
  {
    chart: "./gate",
    valueYamlFiles: [new pulumi.asset.FileAsset("gate.values.yaml")],
    // Changes whenever the app does. Without it, Pulumi would skip the gate.
    values: { waiter: { annotations: { "waiter/follows": createHash("sha256").update(JSON.stringify(app)).digest("hex") } } },
  },
  { dependsOn: [operator] },
);

new k8s.helm.v3.Release("app", app, { dependsOn: [gate] });
