apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: sparkoperator.k8s.io, kind: SparkApplication, versions: [v1beta2]}

# The operator passes sparkConf to Spark first and a role's fields after it, so the fields win.
components:
  - &role
    at: spec.driver
    # Spark starts from the role's template, and adds its own settings. The operator's webhook adds the rest.
    podSpec:
      expr: >-
        merged([item.?template.?spec.orValue({}), {
          'nodeSelector': merged([
            item.?template.?spec.?nodeSelector.orValue({}),
            merged(spec.?sparkConf.orValue({}).filter(name, name.startsWith('spark.kubernetes.node.selector.'))
              .map(name, {name.split('.node.selector.')[1]: spec.sparkConf[name]})),
            spec.?nodeSelector.orValue({}),
            merged(spec.?sparkConf.orValue({}).filter(name, name.startsWith('spark.kubernetes.' + key + '.node.selector.'))
              .map(name, {name.split('.node.selector.')[1]: spec.sparkConf[name]})),
            item.?nodeSelector.orValue({})]),
          'tolerations': item.?template.?spec.?tolerations.orValue([]) + item.?tolerations.orValue([]),
          'initContainers': item.?template.?spec.?initContainers.orValue([]) + item.?initContainers.orValue([]),
          'volumes': item.?template.?spec.?volumes.orValue([]) + spec.?volumes.orValue([]),
          ?'affinity': item.?affinity,
          ?'priorityClassName': item.?priorityClassName,
          ?'serviceAccountName':
            item.?serviceAccount.or(spec.?sparkConf[?'spark.kubernetes.authenticate.' + key + '.serviceAccountName'])}])
    containers: [item, item.sidecars.*]
    resources:
      expr: >-
        {'limits': has(item.gpu) ? {item.gpu.name: item.gpu.quantity}
          : {spec.sparkConf['spark.' + key + '.resource.gpu.vendor'] + '/gpu':
               spec.sparkConf['spark.' + key + '.resource.gpu.amount']}}
    requests:
      cpu:
        expr: >-
          item.?coreRequest.or(spec.?sparkConf[?'spark.kubernetes.' + key + '.request.cores'])
            .or(item.?cores).or(spec.?sparkConf[?'spark.' + key + '.cores'])
        default: 1
      # Spark adds a tenth to the heap, or four tenths outside the JVM, unless a minimum overhead gives more.
      # The application's factor is the one field that sparkConf overrides. A bare off-heap size is in bytes.
      memory:
        expr: >-
          [optional.none(), spec.?sparkConf[?'spark.' + key + '.minMemoryOverhead']].map(minimum, sparkMemory(
            {
              ?'memory': item.?memory.or(spec.?sparkConf[?'spark.' + key + '.memory']),
              ?'memoryOverhead': item.?memoryOverhead.or(spec.?sparkConf[?'spark.' + key + '.memoryOverhead']).or(minimum),
              ?'offHeap': key == 'executor' && spec.?sparkConf[?'spark.memory.offHeap.enabled'].orValue('').lowerAscii() == 'true'
                ? spec.sparkConf[?'spark.memory.offHeap.size'].optMap(bytes, bytes.matches('[0-9]$') ? bytes + 'b' : bytes)
                : optional.none(),
              ?'pyspark': key == 'executor' && spec.?type.orValue('') == 'Python'
                ? spec.?sparkConf[?'spark.executor.pyspark.memory'] : optional.none()
            },
            double(spec.?sparkConf[?'spark.' + key + '.memoryOverheadFactor']
              .or(spec.?sparkConf[?'spark.kubernetes.memoryOverheadFactor'])
              .or(optional.ofNonZeroValue(spec.?memoryOverheadFactor.orValue('')))
              .orValue(spec.?type.orValue('') in ['Python', 'R'] ? 0.4 : 0.1))
          )).sortBy(total, quantity(total))[1]
  - <<: *role
    at: spec.executor
    # Dynamic allocation starts with the largest of three counts. Its fields are passed on only if they enable it.
    # Where nothing is stated it starts with none, but needs one to do any work.
    replicas:
      expr: >-
        math.greatest(
          [int(item.?instances.or(spec.?sparkConf[?'spark.executor.instances']).orValue(1))] +
          ['initialExecutors', 'minExecutors'].map(count, int(
            spec.?dynamicAllocation.?enabled.orValue(false)
              ? spec.dynamicAllocation[?count].or(spec.?sparkConf[?'spark.dynamicAllocation.' + count]).orValue(0)
            : spec.?sparkConf[?'spark.dynamicAllocation.enabled'].orValue('').lowerAscii() == 'true'
              ? spec.sparkConf[?'spark.dynamicAllocation.' + count].orValue(0)
            : 0)))

references:
  - {kind: Secret, path: [spec.imagePullSecrets.*, "spec.{driver,executor}.{secrets,envSecretKeyRefs}.*.name"]}
  - {kind: ConfigMap, path: [spec.sparkConfigMap, spec.hadoopConfigMap, "spec.{driver,executor}.configMaps.*.name"]}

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

# This follows sparkapplication/controller.go of the Spark operator 2.5. SUBMITTED means that the driver is pending.
healthy: status.applicationState.state in ['RUNNING', 'SUCCEEDING', 'COMPLETED']
