apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: flink.apache.org, kind: FlinkDeployment, versions: [v1beta1]}

replicas: {total: true}
components:
  - &manager
    name: jobmanager
    at: spec.jobManager
    replicas: {path: item.replicas, default: 1}
    podTemplate: [item.podTemplate, spec.podTemplate]
    resources: {path: item.resources}
    requests:
      cpu: {path: item.resource.cpu}
      memory: {expr: flinkMemory(item.resource.memory)}
      ephemeral-storage: {path: item.resource.ephemeralStorage}
  - <<: *manager
    name: taskmanager
    at: spec.taskManager
    # Unless it is stated, as many as the job's parallelism needs. The setting may be flat or nested.
    replicas:
      expr: >-
        has(item.replicas) ? item.replicas : int(math.ceil(double(spec.job.parallelism) / math.greatest(1.0, double(
          spec.?flinkConfiguration[?'taskmanager.numberOfTaskSlots']
            .or(spec.?flinkConfiguration.?taskmanager.?numberOfTaskSlots).orValue(1)))))
      default: 1

references: [{path: spec.serviceAccount, kind: ServiceAccount}]

status:
  worst:
    lifecycleState: [FAILED, ROLLING_BACK, ROLLED_BACK, DELETING, DELETED, CREATED, UPGRADING, SUSPENDED, DEPLOYED, STABLE]
    jobManagerDeploymentStatus: [ERROR, MISSING, DEPLOYING, DEPLOYED_NOT_READY, READY]
    jobStatus.state: [FAILED, FAILING, RESTARTING, RECONCILING, CREATED, INITIALIZING, CANCELLING, SUSPENDED, CANCELED, RUNNING, FINISHED]
  follow: {jobStatus: jobStatus.state, error: lifecycleState, reconciliationStatus: lifecycleState, clusterInfo: lifecycleState}
  count: taskManager.replicas
  same: taskManager.labelSelector

# Healthy means that moving it would not help: it runs, has ended, or cannot start for a fault of its own.
healthy: >-
  !has(status.?jobStatus.state) ? status.jobManagerDeploymentStatus == 'READY' && status.lifecycleState == 'STABLE'
  : status.jobStatus.state in ['CREATED', 'INITIALIZING', 'RECONCILING']
    ? status.error.contains('ImagePull') || status.error.contains('CrashLoopBackOff')
    : status.jobStatus.state in ['RUNNING', 'RESTARTING', 'FAILING', 'FAILED', 'CANCELLING', 'CANCELED', 'SUSPENDED', 'FINISHED']
