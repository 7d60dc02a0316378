# Operators that the conventions get wrong, or whose terminal states are known. The first entry that fits is used.
#
#   operator, source   who it is, and the file of theirs that the entry was checked against
#   groups, kinds      what it fits; * is a wildcard
#   when               rules that must also hold for it to fit
#   for, failOn        as in a target; without `for`, the conventions decide what is ready
#   expected           `for` in words, where it is too long to read in a summary
#   noStatus           by default no status ever comes, so existence is enough unless one shows trouble
#   settle             a longer default, for an operator that is slow to notice a change

- operator: HCP Terraform Operator
  source: https://github.com/hashicorp/hcp-terraform-operator/blob/HEAD/api/v1alpha2/workspace_types.go
  groups: [app.terraform.io]
  kinds: [Workspace]
  when: ["jsonpath={.status.observedGeneration}"]  # terraform-k8s has the same group and kind, but not this field
  for:
    - >-
      cel=status.?workspaceID.orValue('') != ''
      && status.?runStatus.status.orValue('') in ['', 'applied', 'planned_and_finished']
  failOn: ["cel=status.?runStatus.status.orValue('') in ['errored', 'canceled', 'discarded']"]
  expected: a workspaceID, and its run, if any, applied or planned_and_finished

- operator: HCP Terraform Operator
  source: https://github.com/hashicorp/hcp-terraform-operator/blob/HEAD/api/v1alpha2/module_types.go
  groups: [app.terraform.io]
  kinds: [Module]
  for: ["cel=status.?run.status.orValue('') in ['applied', 'planned_and_finished']"]
  failOn: ["cel=status.?run.status.orValue('') in ['errored', 'canceled', 'discarded']"]

- operator: terraform-k8s
  source: https://github.com/hashicorp/terraform-k8s/blob/HEAD/workspacehelper/workspace_helper.go
  groups: [app.terraform.io]
  kinds: [Workspace]
  # configVersionID is set while a changed configuration uploads, and runStatus is then still the previous run's.
  for:
    - cel=status.runStatus in ['applied', 'planned_and_finished']
    - cel=status.?configVersionID.orValue('') == '' || metadata.?generation.orValue(1) == 1
  failOn:
    - >-
      cel=status.runStatus in ['errored', 'canceled', 'discarded']
      && (status.?configVersionID.orValue('') == '' || metadata.?generation.orValue(1) == 1)
  expected: runStatus applied or planned_and_finished, with no new run being prepared
  settle: 60s  # it makes many remote calls before it writes anything

- operator: cert-manager
  source: https://github.com/cert-manager/cert-manager/blob/HEAD/pkg/apis/certmanager/v1/types_certificaterequest.go
  groups: [cert-manager.io]
  kinds: [CertificateRequest]
  for: [condition=Ready]
  failOn:
    - condition=Denied
    - condition=InvalidRequest
    - jsonpath={.status.conditions[?(@.type=="Ready")].reason}=Failed
    - jsonpath={.status.conditions[?(@.type=="Ready")].reason}=Denied

- operator: cert-manager
  source: https://github.com/cert-manager/cert-manager/blob/HEAD/pkg/apis/acme/v1/types_order.go
  groups: [acme.cert-manager.io]
  kinds: [Order, Challenge]
  for: ["jsonpath={.status.state}=valid"]

- operator: Prometheus Operator
  source: &prometheus https://github.com/prometheus-operator/prometheus-operator/blob/HEAD/pkg/apis/monitoring/v1/types.go
  groups: [monitoring.coreos.com]
  kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  for: [condition=Available, condition=Reconciled]

- operator: Prometheus Operator
  source: *prometheus
  groups: [monitoring.coreos.com]
  kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule, AlertmanagerConfig]
  noStatus: true

- operator: Strimzi
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/HEAD/api/src/main/java/io/strimzi/api/kafka/model/nodepool/KafkaNodePoolStatus.java
  groups: [kafka.strimzi.io]
  kinds: [KafkaNodePool]
  for:
    - jsonpath={.status.observedGeneration}
    - cel=!status.?conditions.orValue([]).exists(c, c.type == 'NotReady' && c.status == 'True')
  expected: the current observedGeneration, and not NotReady

- operator: CloudNativePG
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/HEAD/api/v1/cluster_types.go
  groups: [postgresql.cnpg.io]
  kinds: [Cluster]
  for:
    - condition=Ready
    - cel=status.?phase.orValue('Cluster in healthy state') == 'Cluster in healthy state'
  failOn:
    - jsonpath={.status.phase}=Cluster is unrecoverable and needs manual intervention
    - jsonpath={.status.phase}=Invalid cluster definition
  expected: Ready, and the phase "Cluster in healthy state"

- operator: CloudNativePG
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/HEAD/api/v1/backup_types.go
  groups: [postgresql.cnpg.io]
  kinds: [Backup]
  for: ["jsonpath={.status.phase}=completed"]
  failOn: ["jsonpath={.status.phase}=failed"]

- operator: Elastic Cloud on Kubernetes
  source: https://github.com/elastic/cloud-on-k8s/blob/HEAD/pkg/apis/elasticsearch/v1/status.go
  groups: [elasticsearch.k8s.elastic.co]
  kinds: [Elasticsearch]
  for:
    - jsonpath={.status.phase}=Ready
    # A single node has nowhere to put replicas, so it stays yellow.
    - >-
      cel=status.health == 'green' || (status.health == 'yellow'
      && spec.nodeSets.all(set, set.count <= 1) && spec.nodeSets.exists_one(set, set.count == 1))
  failOn: ["jsonpath={.status.phase}=Invalid"]
  expected: phase Ready, and health green (or yellow on a single node)

- operator: Crossplane
  source: https://github.com/crossplane/crossplane/blob/HEAD/apis/pkg/v1/conditions.go
  groups: [pkg.crossplane.io]
  kinds: [Provider, Configuration, Function]
  for: [condition=Installed, condition=Healthy]

- operator: Crossplane
  source: https://github.com/crossplane/crossplane/blob/HEAD/apis/apiextensions/v1/composition_types.go
  groups: [apiextensions.crossplane.io, pkg.crossplane.io]
  kinds: [Composition, EnvironmentConfig, DeploymentRuntimeConfig, ImageConfig]
  noStatus: true

- operator: Crossplane
  source: https://github.com/crossplane/crossplane/blob/HEAD/apis/core/v2/resource.go
  groups: ["*.crossplane.io", "*.upbound.io"]
  kinds: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage]
  noStatus: true

- operator: Crossplane
  source: https://github.com/crossplane/crossplane/blob/HEAD/apis/core/v2/condition.go
  groups: ["*.crossplane.io", "*.upbound.io"]
  kinds: ["*"]
  when: ['jsonpath={.status.conditions[?(@.type=="Synced")]}']
  for: [condition=Synced, condition=Ready]

- operator: External Secrets
  source: https://github.com/external-secrets/external-secrets/blob/HEAD/pkg/controllers/externalsecret/externalsecret_controller.go
  groups: [external-secrets.io]
  kinds: [ExternalSecret]
  for:
    - condition=Ready
    # The version starts with the generation, except for secrets that are by design never synced again.
    - >-
      cel=!has(status.syncedResourceVersion) || !has(metadata.generation)
      || status.syncedResourceVersion.startsWith(string(metadata.generation) + '-')
      || spec.?refreshPolicy.orValue('') == 'CreatedOnce'
      || (spec.?refreshPolicy.orValue('') != 'OnChange' && spec.?refreshInterval.orValue('').matches('^(0[hms]?)+$'))
  expected: Ready, and a syncedResourceVersion of this generation

- operator: Gateway API
  source: https://github.com/kubernetes-sigs/gateway-api/blob/HEAD/apis/v1/gateway_types.go
  groups: [gateway.networking.k8s.io]
  kinds: [Gateway]
  for:
    - condition=Accepted
    - condition=Programmed
    - >-
      cel=([status] + status.?listeners.orValue([])).all(part, part.?conditions.orValue([]).all(c,
      !(c.type in ['Accepted', 'Programmed', 'ResolvedRefs']) || c.status == 'True'))
  expected: Accepted and Programmed, with no listener in trouble

- operator: Gateway API
  source: https://github.com/kubernetes-sigs/gateway-api/blob/HEAD/apis/v1/shared_types.go
  groups: [gateway.networking.k8s.io]
  kinds: ["*Route"]
  when: ["jsonpath={.spec.parentRefs[0]}"]
  for:
    # Entries for parents that the spec no longer names may be left behind, and do not count.
    - >-
      cel=cel.bind(generation, metadata.?generation.orValue(0), cel.bind(home, metadata.?namespace.orValue(''),
      spec.parentRefs.all(ref, cel.bind(entries,
      status.parents.filter(p, p.parentRef.?name == ref.?name && p.parentRef.?sectionName == ref.?sectionName
      && (home == '' || p.parentRef.?namespace.orValue(home) == ref.?namespace.orValue(home))),
      size(entries) > 0 && entries.all(p,
      p.conditions.exists(c, c.type == 'Accepted' && c.?observedGeneration.orValue(generation) >= generation)
      && p.conditions.all(c, !(c.type in ['Accepted', 'ResolvedRefs', 'Programmed']) || c.status == 'True'))))))
  expected: each of spec.parentRefs Accepted for this generation, with ResolvedRefs

- operator: Flux
  source: https://github.com/fluxcd/source-controller/blob/HEAD/internal/controller/helmrepository_controller.go
  groups: [source.toolkit.fluxcd.io]
  kinds: [HelmRepository]
  when: ["jsonpath={.spec.type}=oci"]
  noStatus: true

- operator: Flux
  source: https://github.com/fluxcd/notification-controller/blob/HEAD/api/v1beta3/alert_types.go
  groups: [notification.toolkit.fluxcd.io]
  kinds: [Alert, Provider]
  when: ["jsonpath={.apiVersion}=notification.toolkit.fluxcd.io/v1beta3"]
  noStatus: true

- operator: KEDA
  source: https://github.com/kedacore/keda/blob/HEAD/apis/keda/v1alpha1/triggerauthentication_types.go
  groups: [keda.sh]
  kinds: [TriggerAuthentication, ClusterTriggerAuthentication]
  noStatus: true

# The phase Failure is not terminal: Rook's controllers set it and retry at once.
- operator: Rook
  source: https://github.com/rook/rook/blob/HEAD/pkg/apis/ceph.rook.io/v1/types.go
  groups: [ceph.rook.io]
  kinds: ["*"]
  when: ["jsonpath={.status.phase}"]
  for:
    - cel=status.phase in ['Ready', 'Connected'] && status.?ceph.health.orValue('') != 'HEALTH_ERR'
  expected: phase Ready or Connected, and Ceph not in HEALTH_ERR

- operator: RabbitMQ Cluster Operator
  source: https://github.com/rabbitmq/cluster-operator/blob/HEAD/internal/status/status.go
  groups: [rabbitmq.com]
  kinds: [RabbitmqCluster]
  for: [condition=ReconcileSuccess, condition=AllReplicasReady, condition=ClusterAvailable]

# It tries a failed cluster again only in its repair scan, every five minutes by default.
- operator: Zalando Postgres Operator
  source: https://github.com/zalando/postgres-operator/blob/HEAD/pkg/apis/acid.zalan.do/v1/const.go
  groups: [acid.zalan.do]
  kinds: [postgresql]
  for: ["jsonpath={.status.PostgresClusterStatus}=Running"]
  failOn:
    - jsonpath={.status.PostgresClusterStatus}=CreateFailed
    - jsonpath={.status.PostgresClusterStatus}=UpdateFailed
    - jsonpath={.status.PostgresClusterStatus}=Invalid

- operator: Argo Rollouts
  source: https://github.com/argoproj/argo-rollouts/blob/HEAD/utils/rollout/rolloututil.go
  groups: [argoproj.io]
  kinds: [Rollout]
  when: ["jsonpath={.status.phase}"]
  for:
    - jsonpath={.status.phase}=Healthy
    - >-
      cel=!has(status.workloadObservedGeneration) || status.workloadObservedGeneration
      == metadata.?annotations['rollout.argoproj.io/workload-generation'].orValue(status.workloadObservedGeneration)
  expected: phase Healthy, for the current generation of any referenced workload

- operator: Argo Rollouts
  source: https://github.com/argoproj/argo-rollouts/blob/HEAD/pkg/apis/rollouts/v1alpha1/analysis_types.go
  groups: [argoproj.io]
  kinds: [AnalysisRun, Experiment]
  for: ["jsonpath={.status.phase}=Successful"]
  failOn: ["jsonpath={.status.phase}=Failed", "jsonpath={.status.phase}=Error"]

- operator: Argo Workflows
  source: https://github.com/argoproj/argo-workflows/blob/HEAD/pkg/apis/workflow/v1alpha1/workflow_phase.go
  groups: [argoproj.io]
  kinds: [Workflow]
  for: ["jsonpath={.status.phase}=Succeeded"]
  failOn: ["jsonpath={.status.phase}=Failed", "jsonpath={.status.phase}=Error"]

- operator: Argo Workflows
  source: https://github.com/argoproj/argo-workflows/blob/HEAD/pkg/apis/workflow/v1alpha1/cron_workflow_types.go
  groups: [argoproj.io]
  kinds: [CronWorkflow]
  noStatus: true

- operator: Argo CD
  source: https://github.com/argoproj/argo-cd/blob/HEAD/pkg/apis/application/v1alpha1/types.go
  groups: [argoproj.io]
  kinds: [Application]
  for:
    - jsonpath={.status.sync.status}=Synced
    - jsonpath={.status.health.status}=Healthy
    - >-
      cel=status.?operationState.phase.orValue('') != 'Running'
      && !status.?conditions.orValue([]).exists(c, c.type.endsWith('Error'))
  expected: Synced and Healthy, with no sync running and no error

- operator: Cluster API
  source: https://github.com/kubernetes-sigs/cluster-api/blob/HEAD/api/core/v1beta2/condition_consts.go
  groups: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io]
  kinds: [Cluster, MachineDeployment, KubeadmControlPlane]
  when: ["cel=apiVersion.endsWith('/v1beta2')"]
  for:
    - condition=Available
    - cel=!status.conditions.exists(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown'] && c.status == 'True')
  expected: Available, and neither rolling out nor scaling

- operator: Istio
  source: https://github.com/istio/api/blob/HEAD/kubernetes/customresourcedefinitions.gen.yaml
  groups: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  kinds: ["*"]
  noStatus: true

- operator: Emissary-ingress
  source: https://github.com/emissary-ingress/emissary/blob/HEAD/pkg/api/getambassador.io/v3alpha1/crd_host.go
  groups: [getambassador.io]
  kinds: [Host]
  # Emissary itself gives no Host a state. One that asks for ACME has no certificate until something says so.
  when: ["cel=spec.?acmeProvider.authority.orValue('none').lowerAscii() != 'none'"]
  for: ["jsonpath={.status.state}=Ready"]

- operator: Emissary-ingress
  source: https://github.com/emissary-ingress/emissary/tree/HEAD/pkg/api/getambassador.io/v3alpha1
  groups: [getambassador.io]
  kinds: [Mapping, TCPMapping, Host, Listener, Module, TLSContext, DevPortal, "*Service", "*Resolver"]
  noStatus: true

- operator: AWS Controllers for Kubernetes
  source: https://github.com/aws-controllers-k8s/runtime/blob/HEAD/apis/core/v1alpha1/conditions.go
  groups: ["*.services.k8s.aws"]
  kinds: ["*"]
  for: [condition=ACK.ResourceSynced]
  failOn: [condition=ACK.Terminal]

# Its conditions are a log of past states, so only the state counts.
- operator: Percona
  source: https://github.com/percona/percona-xtradb-cluster-operator/blob/HEAD/pkg/apis/pxc/v1/pxc_types.go
  groups: [pxc.percona.com, psmdb.percona.com]
  kinds: [PerconaXtraDBCluster, PerconaServerMongoDB]
  for: ["jsonpath={.status.state}=ready"]

- operator: Karpenter
  source: https://github.com/kubernetes-sigs/karpenter/blob/HEAD/pkg/apis/v1/nodeclaim_status.go
  groups: [karpenter.sh]
  kinds: [NodeClaim, NodePool]
  for: [condition=Ready]

- operator: Grafana Operator
  source: https://github.com/grafana/grafana-operator/blob/HEAD/api/v1beta1/grafana_types.go
  groups: [grafana.integreatly.org]
  kinds: [Grafana]
  for: ["jsonpath={.status.stageStatus}=success", "jsonpath={.status.stage}=complete"]

- operator: OpenTelemetry Operator
  source: &opentelemetry https://github.com/open-telemetry/opentelemetry-operator/blob/HEAD/internal/status/collector/collector.go
  groups: [opentelemetry.io]
  kinds: [OpenTelemetryCollector]
  when: ["jsonpath={.spec.mode}=sidecar"]
  noStatus: true

- operator: OpenTelemetry Operator
  source: *opentelemetry
  groups: [opentelemetry.io]
  kinds: [OpenTelemetryCollector]
  for:
    - >-
      cel=status.scale.statusReplicas.split('/')[0] == status.scale.statusReplicas.split('/')[1]
      && (status.scale.statusReplicas != '0/0' || spec.?replicas.orValue(1) == 0)
  expected: all replicas ready in status.scale.statusReplicas

# Pinned by manual approval: the version asked for is installed, and the next one waits for good.
- operator: Operator Lifecycle Manager
  source: &subscription https://github.com/operator-framework/api/blob/HEAD/pkg/operators/v1alpha1/subscription_types.go
  groups: [operators.coreos.com]
  kinds: [Subscription]
  when:
    - jsonpath={.spec.installPlanApproval}=Manual
    - jsonpath={.status.conditions[?(@.type=="InstallPlanPending")].reason}=RequiresApproval
  for: ["cel=status.installedCSV == spec.?startingCSV.orValue(status.installedCSV)"]

- operator: Operator Lifecycle Manager
  source: *subscription
  groups: [operators.coreos.com]
  kinds: [Subscription]
  for:
    - jsonpath={.status.state}=AtLatestKnown
    - >-
      cel=!status.?conditions.orValue([]).exists(c, c.status == 'True' && c.type in
      ['InstallPlanPending', 'InstallPlanFailed', 'ResolutionFailed', 'BundleUnpacking', 'BundleUnpackFailed'])
  expected: state AtLatestKnown, with no install pending or failed

- operator: Operator Lifecycle Manager
  source: https://github.com/operator-framework/api/blob/HEAD/pkg/operators/v1alpha1/clusterserviceversion_types.go
  groups: [operators.coreos.com]
  kinds: [ClusterServiceVersion]
  for: ["jsonpath={.status.phase}=Succeeded"]

- operator: Operator Lifecycle Manager
  source: https://github.com/operator-framework/api/blob/HEAD/pkg/operators/v1alpha1/catalogsource_types.go
  groups: [operators.coreos.com]
  kinds: [CatalogSource]
  for: ["jsonpath={.status.connectionState.lastObservedState}=READY"]

# Failed is not terminal here: it speaks of the target Deployment, whose fix leaves the Canary's generation alone.
- operator: Flagger
  source: https://github.com/fluxcd/flagger/blob/HEAD/pkg/apis/flagger/v1beta1/status.go
  groups: [flagger.app]
  kinds: [Canary]
  for: ["cel=status.phase in ['Initialized', 'Succeeded']"]

- operator: Gloo Edge
  source: https://github.com/solo-io/solo-kit/blob/HEAD/api/v1/status.proto
  groups: [gateway.solo.io, gloo.solo.io]
  kinds: ["*"]
  when: ["jsonpath={.status.state}"]
  for: ["cel=string(status.state) in ['1', 'Accepted']"]

- operator: Keptn
  source: https://github.com/keptn/lifecycle-toolkit/blob/HEAD/metrics-operator/api/v1/keptnmetric_types.go
  groups: [metrics.keptn.sh]
  kinds: [KeptnMetric]
  for: ["cel=status.?errMsg.orValue('') == '' && status.value != ''"]

- operator: GitOps Promoter
  source: https://github.com/argoproj-labs/gitops-promoter/blob/HEAD/api/v1alpha1/changetransferpolicy_types.go
  groups: [promoter.argoproj.io]
  kinds: [ChangeTransferPolicy, PromotionStrategy]
  for:
    - condition=Ready
    - >-
      cel=size(status.?environments.orValue([status])) > 0 && status.?environments.orValue([status]).all(each,
      each.?active.dry.sha.orValue('') != '' && each.active.dry.sha == each.?proposed.dry.sha.orValue(''))
  expected: Ready, and the proposed commit active in every environment
