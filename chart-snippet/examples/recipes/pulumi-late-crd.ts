// One chart holds an operator, which creates its CRD at run time, and a Widget. `gate` is a copy of chart-snippet/gate.
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

// It must not depend on the chart, whose Widgets depend on it.
const gate = new k8s.helm.v3.Release("gate", {
  chart: "./gate",
  valueYamlFiles: [new pulumi.asset.FileAsset("gate.values.yaml")],
});

new k8s.helm.v3.Chart("shop", {
  path: "./shop",
  transformations: [
    (obj: { apiVersion: string }, opts: pulumi.CustomResourceOptions) => {
      if (obj.apiVersion.startsWith("example.com/")) {
        opts.dependsOn = [gate];
      }
    },
  ],
});
