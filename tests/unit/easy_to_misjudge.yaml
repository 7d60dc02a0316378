# Objects that are easy to misjudge, each with the right state. Model-written, from operators' source and public reports.
- why: "work that has begun is not health"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, status: {phase: UpgradeStarted}}
- why: "work that is running is not health"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, status: {phase: InstallRunning}}
- why: "scaling is not health"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, status: {phase: ScaleUp}}
- why: "the same as a condition"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, status: {conditions: [{type: UpgradeActive, status: 'True'}]}}
- why: "an annotation that only has a word of pausing in it"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, metadata: {annotations: {example.com/graceful-shutdown: 'true'}}}
- why: "such an annotation also excuses a stale status"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, metadata: {generation: 5, annotations: {example.com/zero-downtime: 'true'}},
    status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}
- why: "zero replicas where an autoscaler decides"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, spec: {replicas: 0, autoscaling: {enabled: true, minReplicas: 2}}}
- why: "a later first step does not cancel a failure"
  state: pending
  object: {apiVersion: example.com/v1, kind: Widget, status: {conditions: [{type: Failed, status: 'True', lastTransitionTime: '2026-01-01T00:00:01Z'},
        {type: Accepted, status: 'True', lastTransitionTime: '2026-01-01T00:00:02Z'}]}}
- why: "Ready is true for the old pods while the update waits"
  state: pending
  object: {apiVersion: k8s.mariadb.com/v1alpha1, kind: MariaDB, status: {conditions: [{type: Ready, status: 'True', reason: PendingUpdate,
          message: Pending update}, {type: Updated, status: 'False', reason: PendingUpdate}]}}
- why: "a paused Deployment that has none of its pods"
  state: pending
  object: {apiVersion: apps/v1, kind: Deployment, spec: {paused: true, replicas: 3}, status: {observedGeneration: 1}}
- why: "a scheduled backup with no CronJob: the error is in the reason, and the message varies"
  state: pending
  object: {apiVersion: k8s.mariadb.com/v1alpha1, kind: Backup, spec: {schedule: {cron: 0 3 * * *}}, status: {conditions: [
        {type: Complete, status: 'False', reason: Failed, message: MariaDB not found}]}}
- why: "a restore that was refused has a finish time and a message"
  state: failed
  object: {apiVersion: medusa.k8ssandra.io/v1alpha1, kind: MedusaRestoreJob, status: {finishTime: '2026-12-01T00:00:00Z',
      message: the backup is incomplete}}
- why: "a first install whose Reaper is not up"
  state: pending
  object: {apiVersion: k8ssandra.io/v1alpha1, kind: K8ssandraCluster, spec: {reaper: {}}, status: {error: None, datacenters: {
        dc1: {cassandra: {cassandraOperatorProgress: Ready}, reaper: {progress: Deploying, conditions: [{type: Ready,
                status: 'False'}]}}}}}
- why: "a kind that needs no status has one, and it is stale"
  state: pending
  object: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMRule, metadata: {generation: 2}, status: {observedGeneration: 1,
      updateStatus: operational}}
- why: "the controller appends, so of equal times the last is the newest (kedacore/http-add-on#1390)"
  state: ready
  object: {apiVersion: http.keda.sh/v1alpha1, kind: HTTPScaledObject, status: {conditions: [{type: Ready, status: Unknown,
          reason: PendingCreation, timestamp: '2026-01-01T10:00:00Z'}, {type: Ready, status: 'True', reason: HTTPScaledObjectIsReady,
          timestamp: '2026-01-01T10:00:00Z'}]}}
- why: "a valid certificate in its scheduled renewal (argoproj/argo-cd#18597)"
  state: ready
  object: {apiVersion: cert-manager.io/v1, kind: Certificate, status: {conditions: [{type: Ready, status: 'True', reason: Ready,
          observedGeneration: 1, lastTransitionTime: '2026-10-01T10:00:00Z'}, {type: Issuing, status: 'True',
          reason: Renewing, observedGeneration: 1, lastTransitionTime: '2026-12-01T10:00:00Z'}]}}
- why: "a failed run whose Complete is true, for the reason JobFailed"
  state: failed
  object: {apiVersion: k8s.mariadb.com/v1alpha1, kind: PhysicalBackup, status: {conditions: [{type: Complete, status: 'True',
          reason: JobFailed, message: Failed}]}}
- why: "a job that was installed as suspended"
  state: ready
  object: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, spec: {job: {state: suspended}}, status: {lifecycleState: CREATED,
      jobManagerDeploymentStatus: MISSING, jobStatus: {}, reconciliationStatus: {state: UPGRADING}}}
- why: "a finished batch job whose JobManager has been removed"
  state: ready
  object: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, spec: {job: {state: running}}, status: {lifecycleState: STABLE,
      observedGeneration: 1, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}}}
- why: "a plan was all that was asked for"
  state: ready
  object: {apiVersion: infra.contrib.fluxcd.io/v1alpha2, kind: Terraform, spec: {planOnly: true}, status: {observedGeneration: 1,
      conditions: [{type: Ready, status: Unknown, reason: TerraformPlannedWithChanges}, {type: Plan, status: 'True',
          reason: TerraformPlannedWithChanges}]}}
- why: "a pooler that is paused as its spec asks"
  state: ready
  object: {apiVersion: postgresql.cnpg.io/v1, kind: Pooler, spec: {instances: 1, pgbouncer: {paused: true}}, status: {
      phase: paused, instances: 1}}
- why: "each pod has taken this generation in with no error"
  state: ready
  object: {apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, status: {byPod: [{enforced: true, id: gk-1, observedGeneration: 1}]}}
- why: "its CRD declares a status, which no controller writes"
  state: ready
  object: {apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallationTemplate}
- why: "the same"
  state: ready
  object: {apiVersion: secrets.hashicorp.com/v1beta1, kind: VaultAuthGlobal}
- why: "a negative version must not crash the judgement"
  state: ready
  object: {apiVersion: example.com/v1, kind: Widget, status: {version: -1, conditions: [{type: Ready, status: 'True'}]}}
- why: "a pod as a target names its last exit too"
  state: pending
  says: OOMKilled
  object: {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: 'False'}], containerStatuses: [
        {name: c, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]}}
