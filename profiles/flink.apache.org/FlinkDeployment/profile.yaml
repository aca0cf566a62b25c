apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: flink.apache.org, kind: FlinkDeployment, versions: [v1beta1]}

# The pods follow FlinkConfigBuilder.java and FlinkUtils.java of the Flink operator 1.15. A field wins over a setting.
replicas: {total: true}
components:
  - &manager
    name: jobmanager
    at: spec.jobManager
    replicas: {path: item.replicas, default: 1}
    # A role's template is merged over the common one, lists by position unless a setting says by name. Flink then adds
    # the node selector and the tolerations of its settings, which are written as a:1,b:2 and as a:1,b:2;a:3.
    podSpec:
      expr: >-
        overlaid([overlaid([spec.?podTemplate.?spec, item.?podTemplate.?spec],
          spec.?flinkConfiguration[?'kubernetes.operator.pod-template.merge-arrays-by-name'].orValue(false)
            in [true, 'true'] ? ['name', 'position'] : ['position'])] +
          ['node-selector', 'tolerations'].map(setting,
            [spec.?flinkConfiguration[?'kubernetes.' + key.lowerAscii() + '.' + setting].orValue('')]
              .filter(text, type(text) == string && text.matches('^[-A-Za-z0-9_./:,; ]+$'))
              .map(text, text.replace(' ', '').split(';').filter(pairs, pairs != '').map(pairs,
                merged(pairs.split(',').map(pair, pair.split(':'))
                  .filter(pair, size(pair) == 2 && pair[0] != 'tolerationSeconds').map(pair, {pair[0]: pair[1]}))))
              .map(maps, setting == 'tolerations' ? {'tolerations': maps} : {'nodeSelector': merged(maps)})
          ).flatten(), ['append'])
    container: flink-main-container
    resources: {path: item.resources}
    requests:
      cpu:
        expr: >-
          has(item.resources) ? item.resource.cpu : item.?resource.?cpu
            .or(spec.?flinkConfiguration[?'kubernetes.' + key.lowerAscii() + '.cpu.amount'])
            .or(spec.?flinkConfiguration[?'kubernetes.' + key.lowerAscii() + '.cpu'])
      memory:
        expr: >-
          flinkMemory(has(item.resources) || item.?resource.?memory.hasValue() ? item.resource.memory
            : spec.flinkConfiguration[key.lowerAscii() + '.memory.process.size'])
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

references:
  # The operator's own settings may change how templates merge, so what any of them names follows.
  - {path: [spec.podTemplate.spec, "spec.{jobManager,taskManager}.podTemplate.spec"], as: PodSpec}
  - {path: spec.serviceAccount, kind: ServiceAccount}
  - {path: spec.ingress.tls.*.secretName, kind: Secret}
  - kind: ServiceAccount
    name:
      expr: >-
        (has(spec.serviceAccount) ? ['jobmanager.', 'taskmanager.'] : ['jobmanager.', 'taskmanager.', '']).map(role,
          spec.flinkConfiguration[?'kubernetes.' + role + 'service-account'].orValue(''))
  - {path: 'spec.flinkConfiguration["kubernetes.hadoop.conf.config-map.name"]', kind: ConfigMap}
  - path: spec.flinkConfiguration["kubernetes.container.image.pull-secrets"]
    name: {expr: "type(value) == string ? value.replace(' ', '').split(';') : value"}
    kind: Secret
  - path: spec.flinkConfiguration["kubernetes.secrets"]
    name: {expr: "(type(value) == string ? value.split(',') : value).map(mount, mount.split(':')[0].trim())"}
    kind: Secret
  - path: spec.flinkConfiguration["kubernetes.env.secretKeyRef"]
    name:
      expr: >-
        (type(value) == string ? value : value.join(';')).replace(' ', '').replace(';', ',').split(',')
          .filter(pair, pair.startsWith('secret:')).map(pair, pair.split(':')[1])
    kind: Secret

status:
  worst:
    lifecycleState:
      [FAILED, ROLLING_BACK, ROLLED_BACK, DELETING, DELETED, CREATED, UPGRADING, SUSPENDED, DEPLOYED, STABLE]
    jobManagerDeploymentStatus: [ERROR, MISSING, DEPLOYING, DEPLOYED_NOT_READY, READY]
  follow: {reconciliationStatus: lifecycleState, clusterInfo: lifecycleState}
  count: taskManager.replicas
  same: taskManager.labelSelector
  expr:
    # The worst job comes whole. One that is yet to report is RECONCILING, but a session cluster has no job to wait for.
    jobStatus: >-
      members.map(m, has(spec.job) && m.?status.?jobStatus.?state.orValue('') == ''
        ? {'state': 'RECONCILING'} : m.?status.?jobStatus.orValue({})).filter(job, size(job) > 0).sortBy(job,
        ' FAILED FAILING RESTARTING RECONCILING CREATED INITIALIZING CANCELLING SUSPENDED CANCELED RUNNING FINISHED'
          .indexOf(' ' + job.?state.orValue('FINISHED')))[0]
    # A member that refuses a new spec stays STABLE, so any member's error shows, that of the worst first.
    error: >-
      (members.filter(m, m.?status.?lifecycleState == status.?lifecycleState) + members)
        .map(m, m.?status.?error.orValue('')).filter(error, error != '')[0]

held: spec.job.state == 'suspended'

# This follows AbstractFlinkDeploymentObserver.java. A session cluster goes by its JobManager, since one fault leaves
# its job state at RECONCILING for good. A job that has ended or that its user cancelled would only run again
# elsewhere, but an upgrade ends the old job too.
healthy: >-
  !has(spec.job) && status.?jobManagerDeploymentStatus.orValue('') == 'READY'
  ? status.lifecycleState in ['STABLE', 'ROLLED_BACK']
  : status.jobStatus.state == 'RUNNING' ||
    status.jobStatus.state in ['FINISHED', 'CANCELLING', 'CANCELED'] &&
    !(status.?lifecycleState.orValue('') in ['UPGRADING', 'ROLLING_BACK', 'SUSPENDED'])
