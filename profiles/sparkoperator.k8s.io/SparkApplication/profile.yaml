apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: sparkoperator.k8s.io, kind: SparkApplication, versions: [v1beta2]}

# The pods follow submission.go and sparkpod_defaulter.go of the Spark operator 2.5. It passes sparkConf to Spark first
# and a role's fields after it, so the fields win.
components:
  - &role
    at: spec.driver
    # Spark starts from the role's template, and adds its own settings. The operator's webhook adds the rest.
    podSpec:
      expr: >-
        merged([overlaid([item.?template.?spec] + ['', key + '.'].map(role, {'nodeSelector': merged(
            spec.?sparkConf.orValue({}).filter(name, name.startsWith('spark.kubernetes.' + role + 'node.selector.'))
              .map(name, {name.split('.node.selector.')[1]: spec.sparkConf[name]}) +
            [(role == '' ? spec : item).?nodeSelector.orValue({})])}) +
          [{?'tolerations': item.?tolerations, ?'initContainers': item.?initContainers, ?'volumes': spec.?volumes}],
          ['append']), {?'affinity': item.?affinity, ?'priorityClassName': item.?priorityClassName,
          ?'serviceAccountName':
            item.?serviceAccount.or(spec.?sparkConf[?'spark.kubernetes.authenticate.' + key + '.serviceAccountName'])}])
    containers: [item, item.sidecars.*]
    # Spark's own container is the template's container of this name, or else its first.
    container:
      expr: >-
        (item.template.spec.containers.filter(one, one.?name.orValue('') == 'spark-kubernetes-' + key) +
         item.template.spec.containers)[0].name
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
              ?'memoryOverhead':
                item.?memoryOverhead.or(spec.?sparkConf[?'spark.' + key + '.memoryOverhead']).or(minimum),
              ?'offHeap': key == 'executor' &&
                  spec.?sparkConf[?'spark.memory.offHeap.enabled'].orValue('').lowerAscii() == 'true'
                ? spec.sparkConf[?'spark.memory.offHeap.size'].optMap(n, n.matches('[0-9]$') ? n + 'b' : n)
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
          [item.?instances.orValue(int(spec.?sparkConf[?'spark.executor.instances'].orValue('1').trim()))] +
          ['initialExecutors', 'minExecutors'].map(count,
            spec.?dynamicAllocation.?enabled.orValue(false) && count in spec.dynamicAllocation
              ? spec.dynamicAllocation[count]
            : spec.?dynamicAllocation.?enabled.orValue(false) ||
              spec.?sparkConf[?'spark.dynamicAllocation.enabled'].orValue('').trim().lowerAscii() == 'true'
              ? int(spec.?sparkConf[?'spark.dynamicAllocation.' + count].orValue('0').trim())
            : 0))

references:
  - {kind: Secret, path: [spec.imagePullSecrets.*, "spec.{driver,executor}.{secrets,envSecretKeyRefs}.*.name"]}
  - {kind: ConfigMap, path: [spec.sparkConfigMap, spec.hadoopConfigMap, "spec.{driver,executor}.configMaps.*.name"]}
  - {kind: Secret, path: 'spec.sparkConf["spark.kubernetes.kerberos.tokenSecret.name"]'}
  - kind: ConfigMap
    path:
      - spec.sparkConf["spark.kubernetes.hadoop.configMapName"]
      - spec.sparkConf["spark.kubernetes.kerberos.krb5.configMapName"]
  - kind: Secret
    path: spec.sparkConf
    name:
      expr: >-
        value.map(name,
          name.matches('^spark.kubernetes.(driver|executor).secrets[.]') ? [name.split('.secrets.', 2)[1]]
          : name.matches('^spark.kubernetes.(driver|executor).secretKeyRef[.]') ? [value[name].split(':')[0]]
          : name == 'spark.kubernetes.container.image.pullSecrets' && !has(spec.imagePullSecrets)
            ? value[name].replace(' ', '').split(',') : []).flatten()
  # Spark makes a claim itself if it is given a class and a size, and fills in the two placeholders.
  - kind: PersistentVolumeClaim
    path: spec.sparkConf
    name:
      expr: >-
        value.filter(name, name.matches('[.]volumes.persistentVolumeClaim.[^.]+.options.claimName$') &&
          !value[name].matches('OnDemand|SPARK_EXECUTOR_ID') &&
          !['storageClass', 'sizeLimit'].all(option, name.replace('claimName', option) in value)).map(name, value[name])

status:
  worst:
    applicationState.state: [FAILED, SUBMISSION_FAILED, FAILING, INVALIDATING, UNKNOWN, SUSPENDING, SUSPENDED, RESUMING,
                             PENDING_RERUN, '', SUBMITTED, RUNNING, SUCCEEDING, COMPLETED]
  silent: {applicationState.state: ''}
  follow: {applicationState: &state applicationState.state, driverInfo: *state, sparkApplicationId: *state,
           submissionID: *state}
  count: [executionAttempts, submissionAttempts]
  union: executorState
  latest: lastSubmissionAttemptTime
  completed: terminationTime
  required: {driverInfo: {}}
  conditions: false
  observedGeneration: false

# This follows sparkapplication/controller.go. SUBMITTED means that the driver is pending.
healthy: status.applicationState.state in ['RUNNING', 'SUCCEEDING', 'COMPLETED']

# On admitting it, Kueue writes into the roles, and moves the shared node selector there.
retain:
  - path: [spec.nodeSelector, "spec.{driver,executor}.{labels,annotations,nodeSelector,tolerations,template}"]
    exactly: true
    when: "'kueue.x-k8s.io/queue-name' in metadata.labels && !observed.spec.suspend"
