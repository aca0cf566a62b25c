apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: rabbitmq.com, kind: RabbitmqCluster, versions: [v1beta1]}

# This follows internal/controller and internal/resource/statefulset.go in the RabbitMQ Cluster Operator v2.22.3.
# It is never divided. A stopped broker counts as 1, since at 0 Karmada would delete it, and its volumes with it.
replicas: {expr: "math.greatest(1, spec.?override.?statefulSet.?spec.?replicas.or(spec.?replicas).orValue(1))"}
podSpec:
  expr: >-
    overlaid([
      {?'affinity': spec.?affinity, ?'tolerations': spec.?tolerations, ?'imagePullSecrets': spec.?imagePullSecrets,
       'initContainers': [{'name': 'setup-container', 'resources': {'requests': {'cpu': '20m', 'memory': '64Mi'}}}],
       'containers': [{'name': 'rabbitmq',
         'resources': spec.?resources.orValue({'requests': {'cpu': '1', 'memory': '2Gi'}})}]},
      spec.?secretBackend.?vault.?defaultUserPath.orValue('') == '' ? {} :
        {'containers': [{'name': 'default-user-credential-updater',
          'resources': {'requests': {'cpu': '10m', 'memory': '512Ki'}}}]},
      spec.?override.?statefulSet.?spec.?template.?spec], ['name'])

# Each member generates its own Erlang cookie, and its own default user unless an external Secret is named.
references: [{kind: Secret, path: "spec.{tls.secretName,tls.caSecretName,secretBackend.externalSecret.name}"}]

# The operator fills these in. Without them, a newer operator would upgrade the broker to its own default.
retain:
  - {path: "spec.{image,imagePullSecrets}", unlessSet: default}
  - {path: spec.secretBackend.vault.defaultUserUpdaterImage, unlessSet: default, when: has(spec.secretBackend.vault)}

status:
  worst: {quorumStatus: [unavailable, ok]}
  same: [binding, defaultUser]
  union: deprecatedFeaturesUsed
  required: {conditions: []}
  # The generation lags through every update, so health must not read it. It still advances for those who wait.
  observedGeneration: false
  expr:
    observedGeneration: >-
      size(members) > 0 && members.all(m, m.status.?observedGeneration.orValue(0) >= m.status.?generation.orValue(1) &&
        m.status.?resourceTemplateGeneration.orValue(0) >= metadata.generation)
      ? metadata.generation : object.?status.?observedGeneration.orValue(0)

held: >-
  spec.?override.?statefulSet.?spec.?replicas.or(spec.?replicas).orValue(1) == 0 ||
  metadata.labels['rabbitmq.com/pauseReconciliation'] == 'true'
# ClusterAvailable counts unready pods too, so it is enough only once every node has been ready. Any observed
# generation shows that.
healthy: >-
  status.condition('AllReplicasReady') == 'True' ||
  status.observedGeneration > 0 && status.condition('ClusterAvailable') == 'True'
