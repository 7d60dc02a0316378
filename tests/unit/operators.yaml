# Statuses as each operator writes them, under the verdict that they must get. Model-written and model-labelled.
# `conditions` is short for a list: Type=Status/Reason@observedGeneration. The generation is 1 unless `metadata` says so.
# The table in docs/operators.md lists these kinds too.

- operator: terraform-k8s
  kinds: [app.terraform.io/v1alpha1 Workspace]
  ready: [{runStatus: applied}, {runStatus: planned_and_finished}]
  pending: [null, {runStatus: planning}, {workspaceID: ws-1, runStatus: ""}, {workspaceID: ws-1}]
  failed: [{runStatus: errored}, {runStatus: canceled}, {runStatus: discarded}]
- operator: terraform-k8s
  kinds: [app.terraform.io/v1alpha1 Workspace]
  metadata: {generation: 2}
  ready: [{runStatus: applied, configVersionID: ""}]
  pending: [{runStatus: applied, configVersionID: cv-2}, {runStatus: errored, configVersionID: cv-2}]
- operator: HCP Terraform Operator
  kinds: [app.terraform.io/v1alpha2 Workspace]
  ready: [{observedGeneration: 1, workspaceID: ws-1}, {observedGeneration: 1, workspaceID: ws-1, runStatus: {status: applied}}]
  pending: [{observedGeneration: 1, workspaceID: ""}, {observedGeneration: 1, workspaceID: ws-1, runStatus: {status: planning}}]
  failed: [{observedGeneration: 1, workspaceID: ws-1, runStatus: {status: errored}}]
- operator: HCP Terraform Operator
  kinds: [app.terraform.io/v1alpha2 Module]
  ready: [{observedGeneration: 1, run: {status: applied}}]
  pending: [{observedGeneration: 1, workspaceID: ws-1}]
  failed: [{observedGeneration: 1, run: {status: errored}}]
- operator: cert-manager
  kinds: [cert-manager.io/v1 Certificate Issuer ClusterIssuer]
  ready: [{conditions: Ready=True@1}]
  pending: [null, {conditions: Ready=True Issuing=True}, {conditions: Ready=False Issuing=False/Failed}]
- operator: cert-manager
  kinds: [cert-manager.io/v1 CertificateRequest]
  ready: [{conditions: Approved=True Ready=True/Issued}]
  pending: [{conditions: Approved=True}, {conditions: Ready=False/Pending}]
  failed: [{conditions: Ready=False/Failed}, {conditions: Denied=True}, {conditions: InvalidRequest=True}]
- operator: cert-manager
  kinds: [acme.cert-manager.io/v1 Order]
  ready: [{state: valid}]
  pending: [{state: ready}]
- operator: Prometheus Operator
  kinds: [monitoring.coreos.com/v1 Prometheus PrometheusAgent Alertmanager ThanosRuler]
  ready: [{conditions: Available=True@1 Reconciled=True@1}]
  pending: [{conditions: Available=Degraded Reconciled=True}, {conditions: Available=True}]
- operator: Prometheus Operator
  kinds: [monitoring.coreos.com/v1 ServiceMonitor PodMonitor Probe ScrapeConfig PrometheusRule AlertmanagerConfig]
  ready: [null, {bindings: [{conditions: Accepted=True}]}]
  pending: [{bindings: [{conditions: Accepted=False/InvalidConfiguration}]}]
- operator: Strimzi
  kinds: [kafka.strimzi.io/v1 Kafka KafkaConnect KafkaTopic KafkaUser]
  ready: [{observedGeneration: 1, conditions: Warning=True Ready=True}]
  pending: [{observedGeneration: 1, conditions: NotReady=True}, {observedGeneration: 0, conditions: Ready=True}]
- operator: Strimzi
  kinds: [kafka.strimzi.io/v1 KafkaNodePool]
  ready: [{observedGeneration: 1, nodeIds: [0]}]
  pending: [null, {observedGeneration: 1, conditions: NotReady=True}]
- operator: CloudNativePG
  kinds: [postgresql.cnpg.io/v1 Cluster]
  ready: [{phase: Cluster in healthy state, conditions: Ready=True LastBackupSucceeded=False}]
  pending: [{phase: Upgrading cluster, conditions: Ready=True}, {conditions: Ready=False}]
  failed: [{phase: Cluster is unrecoverable and needs manual intervention}]
- operator: CloudNativePG
  kinds: [postgresql.cnpg.io/v1 Backup]
  ready: [{phase: completed}]
  pending: [{phase: running}]
  failed: [{phase: failed}]
- operator: CloudNativePG
  kinds: [postgresql.cnpg.io/v1 Database]
  ready: [{applied: true, observedGeneration: 1}]
  pending: [{applied: false, message: no such role}]
- operator: Elastic Cloud on Kubernetes
  kinds: [elasticsearch.k8s.elastic.co/v1 Elasticsearch]
  spec: {nodeSets: [{count: 1}]}
  ready: [{phase: Ready, health: green}, {phase: Ready, health: yellow, availableNodes: 1}]
  pending: [{phase: ApplyingChanges, health: green}, {phase: Ready, health: red, availableNodes: 1}]
  failed: [{phase: Invalid}]
- operator: Elastic Cloud on Kubernetes
  kinds: [elasticsearch.k8s.elastic.co/v1 Elasticsearch]
  spec: {nodeSets: [{count: 3}]}
  pending: [{phase: Ready, health: yellow, availableNodes: 1}]
- operator: Elastic Cloud on Kubernetes
  kinds: [kibana.k8s.elastic.co/v1 Kibana, agent.k8s.elastic.co/v1alpha1 Agent]
  ready: [{health: green, associationStatus: Established}]
  pending: [{health: red}, {health: yellow}, {associationStatus: Established}]
- operator: Crossplane
  kinds: [pkg.crossplane.io/v1 Provider Configuration Function]
  ready: [{conditions: Installed=True Healthy=True}]
  pending: [{conditions: Installed=True}]
- operator: Crossplane
  kinds: [apiextensions.crossplane.io/v1 CompositeResourceDefinition]
  ready: [{conditions: Established=True Offered=True}]
  pending: [{conditions: Established=False}]
- operator: Crossplane
  kinds: [s3.aws.upbound.io/v1beta1 Bucket, platform.example.com/v1 AnyComposite]
  ready: [{conditions: Synced=True/ReconcileSuccess Ready=True}]
  pending: [{conditions: Synced=True/ReconcileSuccess}, {conditions: Synced=False/ReconcileError Ready=True}]
- operator: Crossplane
  kinds: [apiextensions.crossplane.io/v1 Composition, aws.upbound.io/v1beta1 ProviderConfig]
  ready: [null]
- operator: External Secrets
  kinds: [external-secrets.io/v1 ExternalSecret]
  metadata: {generation: 12}
  spec: {refreshInterval: 1h}
  ready: [{conditions: Ready=True, syncedResourceVersion: 12-abc}]
  pending: [{conditions: Ready=True, syncedResourceVersion: 1-abc}, {conditions: Ready=False}]
- operator: External Secrets
  kinds: [external-secrets.io/v1 ExternalSecret]
  metadata: {generation: 2}
  spec: {refreshInterval: 0s}
  ready: [{conditions: Ready=True, syncedResourceVersion: 1-abc}]
- operator: External Secrets
  kinds: [external-secrets.io/v1 SecretStore]
  ready: [{conditions: Ready=True/Valid}]
  pending: [{conditions: Ready=False/InvalidProviderConfig}]
- operator: Sealed Secrets
  kinds: [bitnami.com/v1alpha1 SealedSecret]
  ready: [{conditions: Synced=True}]
  pending: [{conditions: Synced=False}]
- operator: Gateway API
  kinds: [gateway.networking.k8s.io/v1 GatewayClass]
  ready: [{conditions: Accepted=True@1}]
  pending: [{conditions: Accepted=Unknown/Pending}]
- operator: Gateway API
  kinds: [gateway.networking.k8s.io/v1 Gateway]
  ready: [{conditions: Accepted=True Programmed=True, listeners: [{conditions: Accepted=True Conflicted=False}]}]
  pending:
    - {conditions: Accepted=True}
    - {conditions: Accepted=Unknown Programmed=Unknown}
    - {conditions: Accepted=True Programmed=True, listeners: [{conditions: ResolvedRefs=False}]}
- operator: Gateway API
  kinds: [gateway.networking.k8s.io/v1 HTTPRoute GRPCRoute]
  metadata: {generation: 2}
  spec: {parentRefs: [{name: a}, {name: b}]}
  ready:
    - parents:
        - &a {parentRef: {name: a}, conditions: Accepted=True@2 ResolvedRefs=True@2}
        - {parentRef: {name: b, namespace: ns}, conditions: Accepted=True@2}
        - {parentRef: {name: dropped}, conditions: Accepted=False@1}
  pending:
    - {parents: []}
    - {parents: [*a]}
    - {parents: [*a, {parentRef: {name: b}, conditions: Accepted=True@1}]}
    - {parents: [*a, {parentRef: {name: b, namespace: other}, conditions: Accepted=True@2}]}
    - {parents: [*a, {parentRef: {name: b}, conditions: Accepted=True@2 ResolvedRefs=False@2}]}
- operator: Gateway API
  kinds: [gateway.networking.k8s.io/v1 BackendTLSPolicy]
  ready: [{ancestors: [{conditions: Accepted=True ResolvedRefs=True}]}]
  pending: [{ancestors: []}, {ancestors: [{conditions: Accepted=True}, {conditions: Accepted=False}]}]
- operator: Flux
  kinds: [helm.toolkit.fluxcd.io/v2 HelmRelease, kustomize.toolkit.fluxcd.io/v1 Kustomization, source.toolkit.fluxcd.io/v1 GitRepository]
  ready: [{observedGeneration: 1, conditions: Ready=True@1}]
  pending: [{observedGeneration: -1}, {observedGeneration: 1, conditions: Ready=True Reconciling=True}]
  failed: [{observedGeneration: 1, conditions: Ready=False Stalled=True@1}]
- operator: Flux
  kinds: [source.toolkit.fluxcd.io/v1 HelmRepository, notification.toolkit.fluxcd.io/v1beta3 Alert]
  spec: {type: oci}
  ready: [null]
- operator: Knative
  kinds: [serving.knative.dev/v1 Service]
  ready: [{conditions: ConfigurationsReady=True RoutesReady=True Ready=True}]
  pending: [{conditions: ConfigurationsReady=True Ready=Unknown}]
- operator: KEDA
  kinds: [keda.sh/v1alpha1 ScaledObject ScaledJob]
  ready: [{conditions: Ready=True Active=False Fallback=Unknown Paused=Unknown}]
  pending: [{conditions: Ready=False Active=True}]
- operator: KEDA
  kinds: [keda.sh/v1alpha1 TriggerAuthentication]
  ready: [null, {scaledobjects: a}]
- operator: Rook
  kinds: [ceph.rook.io/v1 CephCluster CephBlockPool]
  ready: [{phase: Ready, ceph: {health: HEALTH_WARN}}, {phase: Connected}]
  pending: [{phase: Progressing}, {phase: Failure}, {phase: Ready, ceph: {health: HEALTH_ERR}}]
- operator: RabbitMQ Cluster Operator
  kinds: [rabbitmq.com/v1beta1 RabbitmqCluster]
  ready: [{conditions: AllReplicasReady=True ClusterAvailable=True ReconcileSuccess=True NoWarnings=False}]
  pending: [{conditions: AllReplicasReady=False ClusterAvailable=True ReconcileSuccess=True}, {conditions: ReconcileSuccess=True}]
- operator: Zalando Postgres Operator
  kinds: [acid.zalan.do/v1 postgresql]
  ready: [{PostgresClusterStatus: Running}]
  pending: [{PostgresClusterStatus: Updating}, {PostgresClusterStatus: SyncFailed}]
  failed: [{PostgresClusterStatus: CreateFailed}, {PostgresClusterStatus: UpdateFailed}, {PostgresClusterStatus: Invalid}]
- operator: Argo Rollouts
  kinds: [argoproj.io/v1alpha1 Rollout]
  metadata: {generation: 2, annotations: {rollout.argoproj.io/workload-generation: "5"}}
  ready: [{phase: Healthy, observedGeneration: "2"}, {phase: Healthy, observedGeneration: "2", workloadObservedGeneration: "5"}]
  pending: [{phase: Healthy, observedGeneration: "1"}, {phase: Paused}, {phase: Healthy, workloadObservedGeneration: "4"}]
- operator: Argo Rollouts
  kinds: [argoproj.io/v1alpha1 AnalysisRun]
  ready: [{phase: Successful}]
  pending: [{phase: Running}]
  failed: [{phase: Failed}]
- operator: Argo Workflows
  kinds: [argoproj.io/v1alpha1 Workflow]
  ready: [{phase: Succeeded}]
  pending: [{phase: Running}]
  failed: [{phase: Error}]
- operator: Argo Workflows
  kinds: [argoproj.io/v1alpha1 CronWorkflow]
  ready: [null]
  pending: [{conditions: SubmissionError=True}]
- operator: Argo CD
  kinds: [argoproj.io/v1alpha1 Application]
  ready: [&synced {sync: {status: Synced}, health: {status: Healthy}}]
  pending:
    - {<<: *synced, sync: {status: OutOfSync}}
    - {<<: *synced, health: {status: Degraded}}
    - {<<: *synced, operationState: {phase: Running}}
    - {<<: *synced, conditions: [{type: ComparisonError}]}
- operator: Cluster API
  kinds: [cluster.x-k8s.io/v1beta2 Cluster MachineDeployment]
  ready: [{conditions: Available=True RollingOut=False}]
  pending: [{conditions: Available=True RollingOut=True}, {conditions: Available=False}]
- operator: Istio
  kinds: [networking.istio.io/v1 VirtualService Gateway, security.istio.io/v1 AuthorizationPolicy]
  ready: [null]
- operator: Emissary-ingress
  kinds: [getambassador.io/v3alpha1 Mapping Listener Host AuthService]
  ready: [null, {state: Running}]
  pending: [{state: Error}]
- operator: Emissary-ingress
  kinds: [getambassador.io/v3alpha1 Host]
  spec: {acmeProvider: {authority: "https://acme.example.com"}}
  ready: [{state: Ready}]
  pending: [null, {state: Pending}]
- operator: Keycloak
  kinds: [k8s.keycloak.org/v2alpha1 Keycloak]
  ready: [{conditions: Ready=True HasErrors=False RollingUpdate=False}]
  pending: [{conditions: Ready=True RollingUpdate=True}, {conditions: Ready=True HasErrors=True}]
- operator: Karpenter
  kinds: [karpenter.sh/v1 NodePool NodeClaim, karpenter.k8s.aws/v1 EC2NodeClass]
  ready: [{conditions: Ready=True NodeRegistrationHealthy=Unknown}]
  pending: [{conditions: Launched=True Registered=True}, {conditions: Ready=False}]
- operator: Kyverno
  kinds: [kyverno.io/v1 ClusterPolicy Policy]
  ready: [{conditions: Ready=True/Succeeded}, {ready: true}]
  pending: [{conditions: Ready=False/Failed}]
- operator: AWS Controllers for Kubernetes
  kinds: [s3.services.k8s.aws/v1alpha1 Bucket]
  ready: [{conditions: ACK.ResourceSynced=True}]
  pending: [{conditions: ACK.ResourceSynced=False ACK.Recoverable=True}]
  failed: [{conditions: ACK.Terminal=True}]
- operator: Config Connector
  kinds: [sql.cnrm.cloud.google.com/v1beta1 SQLInstance, core.cnrm.cloud.google.com/v1beta1 ConfigConnector]
  ready: [{conditions: Ready=True/UpToDate}, {healthy: true}]
  pending: [{conditions: Ready=False/UpdateFailed}, {healthy: false}]
- operator: Percona
  kinds: [pxc.percona.com/v1 PerconaXtraDBCluster, psmdb.percona.com/v1 PerconaServerMongoDB]
  ready: [{state: ready, conditions: initializing=True ready=True}]
  pending: [{state: initializing}, {state: error}]
- operator: VictoriaMetrics
  kinds: [operator.victoriametrics.com/v1beta1 VMAgent VMCluster]
  ready: [{updateStatus: operational}]
  pending: [{updateStatus: expanding}, {updateStatus: failed}, {updateStatus: paused}]
- operator: Grafana Operator
  kinds: [grafana.integreatly.org/v1beta1 Grafana]
  ready: [{stage: complete, stageStatus: success}]
  pending: [{stage: deployment, stageStatus: success}, {stage: ingress, stageStatus: failed}]
- operator: Grafana Operator
  kinds: [grafana.integreatly.org/v1beta1 GrafanaDashboard]
  ready: [{conditions: DashboardSynchronized=True}]
  pending: [{conditions: DashboardSynchronized=False}, {conditions: DashboardSynchronized=True NoMatchingInstance=True}]
- operator: OpenTelemetry Operator
  kinds: [opentelemetry.io/v1beta1 OpenTelemetryCollector]
  ready: [{scale: {statusReplicas: 2/2}}]
  pending: [{version: "1"}, {scale: {statusReplicas: 1/2}}, {scale: {statusReplicas: 0/0}}]
- operator: OpenTelemetry Operator
  kinds: [opentelemetry.io/v1beta1 OpenTelemetryCollector]
  spec: {mode: sidecar}
  ready: [{version: "1"}]
- operator: Operator Lifecycle Manager
  kinds: [operators.coreos.com/v1alpha1 Subscription]
  spec: {installPlanApproval: Manual, startingCSV: a.v1}
  ready: [{state: AtLatestKnown}, {state: UpgradePending, installedCSV: a.v1, conditions: InstallPlanPending=True/RequiresApproval}]
  pending:
    - {state: UpgradePending, conditions: InstallPlanPending=True/RequiresApproval}
    - {state: AtLatestKnown, conditions: InstallPlanFailed=True}
- operator: Operator Lifecycle Manager
  kinds: [operators.coreos.com/v1alpha1 ClusterServiceVersion CatalogSource]
  ready: [{phase: Succeeded, connectionState: {lastObservedState: READY}}]
  pending: [{phase: InstallReady, connectionState: {lastObservedState: CONNECTING}}]
- operator: Contour
  kinds: [projectcontour.io/v1 HTTPProxy]
  ready: [{currentStatus: valid, conditions: Valid=True@1}]
  pending: [{currentStatus: NotReconciled}, {currentStatus: invalid, conditions: Valid=False@1}]
- operator: Flagger
  kinds: [flagger.app/v1beta1 Canary]
  ready: [{phase: Initialized}, {phase: Succeeded}]
  pending: [{phase: Progressing}, {phase: Failed}]
- operator: CSI snapshots
  kinds: [snapshot.storage.k8s.io/v1 VolumeSnapshot]
  ready: [{readyToUse: true}]
  pending: [{readyToUse: false}, {readyToUse: true, error: {message: lost}}]
- operator: Gloo Edge
  kinds: [gloo.solo.io/v1 Upstream]
  ready: [{state: 1}, {statuses: {gloo: {state: Accepted}}}]
  pending: [{state: 2}, {statuses: {gloo: {state: Rejected}}}]
- operator: Keptn
  kinds: [metrics.keptn.sh/v1 KeptnMetric]
  ready: [{value: "3"}]
  pending: [{value: "3", errMsg: no data}]
- operator: GitOps Promoter
  kinds: [promoter.argoproj.io/v1alpha1 ChangeTransferPolicy]
  ready: [{conditions: Ready=True, active: {dry: {sha: a}}, proposed: {dry: {sha: a}}}]
  pending: [{conditions: Ready=True, active: {dry: {sha: a}}, proposed: {dry: {sha: b}}}]
