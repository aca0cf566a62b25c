apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: sparkoperator.k8s.io, kind: SparkApplication, versions: [v1beta2]}

components:
  - &role
    at: spec.driver
    podTemplate: item.template
    podSpec: item
    containers: [item, item.sidecars.*]
    resources: {expr: "{'limits': {item.gpu.name: item.gpu.quantity}}"}
    requests:
      cpu: {expr: "item.?coreRequest.or(item.?cores)", default: 1}
      # Spark adds a tenth to the heap, or four tenths outside the JVM.
      memory:
        expr: "sparkMemory(item, double(spec.?memoryOverheadFactor.orValue(spec.?type.orValue('') in ['Python', 'R'] ? 0.4 : 0.1)))"
  - <<: *role
    at: spec.executor
    replicas:
      expr: >-
        !spec.?dynamicAllocation.?enabled.orValue(false) ? item.?instances.orValue(1) : math.greatest(item.?instances.orValue(1),
          spec.dynamicAllocation.?initialExecutors.orValue(0), spec.dynamicAllocation.?minExecutors.orValue(0))

references:
  - kind: Secret
    path: [spec.imagePullSecrets.*, spec.volumes.*.secret.secretName, "spec.{driver,executor}.{secrets,envSecretKeyRefs}.*.name"]
  - kind: ConfigMap
    path: [spec.sparkConfigMap, spec.hadoopConfigMap, spec.volumes.*.configMap.name, "spec.{driver,executor}.configMaps.*.name"]
  - {kind: PersistentVolumeClaim, path: spec.volumes.*.persistentVolumeClaim.claimName}

status:
  worst:
    applicationState.state: [FAILED, SUBMISSION_FAILED, FAILING, INVALIDATING, UNKNOWN, RUNNING, RESUMING, SUCCEEDING,
                             SUSPENDING, SUSPENDED, PENDING_RERUN, SUBMITTED, COMPLETED]
  follow: {applicationState: &state applicationState.state, driverInfo: *state, sparkApplicationId: *state, submissionID: *state}
  count: [executionAttempts, submissionAttempts]
  union: executorState
  latest: lastSubmissionAttemptTime
  completed: terminationTime
  required: {driverInfo: {}}
  conditions: false
  observedGeneration: false

healthy: "!(status.applicationState.state in ['', 'FAILED', 'SUBMISSION_FAILED'])"
