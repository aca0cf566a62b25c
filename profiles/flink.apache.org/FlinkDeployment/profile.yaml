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

held: spec.job.state == 'suspended'

# This follows AbstractFlinkDeploymentObserver.java of the Flink operator 1.15. A session cluster goes by its JobManager,
# since one fault leaves its job state at RECONCILING for good. A job that has ended or that its user cancelled would
# only run again elsewhere, but an upgrade ends the old job too.
healthy: >-
  !has(spec.job) && status.?jobManagerDeploymentStatus.orValue('') == 'READY'
  ? status.lifecycleState in ['STABLE', 'ROLLED_BACK']
  : status.jobStatus.state == 'RUNNING' ||
    status.jobStatus.state in ['FINISHED', 'CANCELLING', 'CANCELED'] &&
    !(status.?lifecycleState.orValue('') in ['UPGRADING', 'ROLLING_BACK', 'SUSPENDED'])
