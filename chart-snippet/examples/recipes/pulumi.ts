import * as command from "@pulumi/command";
import * as k8s from "@pulumi/kubernetes";

const operator = new k8s.helm.v3.Release("operator", { chart: "./operator" });

const served = new command.local.Command(
  "widgets-served",
  { create: "waiter wait crd/widgets.example.com --for=served --timeout 5m", triggers: [operator.status] },
  { dependsOn: [operator] },
);

new k8s.helm.v3.Release("app", { chart: "./app" }, { dependsOn: [served] });
