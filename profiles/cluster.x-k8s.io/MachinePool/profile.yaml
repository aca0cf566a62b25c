# Follows core/webhooks/admission/machinepool.go and core/reconcilers/machinepool in Cluster API v1.14.0.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: cluster.x-k8s.io, kind: MachinePool, versions: [v1beta2, v1beta1]}

# An unset count starts at the cluster autoscaler's minimum, but only if its maximum is given too.
replicas:
  path: spec.replicas
  expr: >-
    has(spec.replicas) || !('cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size' in metadata.annotations)
    ? spec.replicas
    : int(metadata.annotations['cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size'])
  default: 1
  divisible: true

references:
  # v1beta1 gives an apiVersion, and v1beta2 only a group.
  - path: spec.template.spec.{infrastructureRef,bootstrap.configRef}.name
    kind: {path: item.kind}
    apiVersion: {path: item.apiVersion}
    group: {path: item.apiGroup}
  # Beside a configRef, the bootstrap provider produces this Secret.
  - {path: spec.template.spec.bootstrap.dataSecretName, kind: Secret, when: "!has(item.configRef)"}
apiVersions:
  KubeadmConfig.bootstrap.cluster.x-k8s.io: v1beta2
  KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io: v1beta2

retain:
  - path: spec.replicas
    when: >-
      metadata.annotations['cluster.x-k8s.io/replicas-managed-by'] != 'false' || ['min', 'max'].all(end,
        'cluster.x-k8s.io/cluster-api-autoscaler-node-group-' + end + '-size' in metadata.annotations)
  # The member's controller writes these.
  - spec.providerIDList
  - {path: spec.template.spec.bootstrap.dataSecretName, when: has(spec.template.spec.bootstrap.configRef)}

status:
  # Each version keeps the other's counters and conditions in a corner of its status.
  count:
    - replicas
    - versions.*.replicas
    - "{,v1beta2.,deprecated.v1beta1.}{ready,available,unavailable,upToDate}Replicas"
  worst:
    phase: [Failed, Unknown, Deleting, Pending, Provisioning, Provisioned, ScalingUp, ScalingDown, Scaling, Running]
    bootstrapReady: &all [false, true]
    infrastructureReady: *all
    initialization.bootstrapDataSecretCreated: *all
    initialization.infrastructureProvisioned: *all
  silent: {phase: Pending}
  # A failure need not show in the phase, so it is taken from the first member that has one.
  expr:
    failureReason: members.map(m, m.?status.?failureReason.orValue('')).filter(text, text != '')[0]
    failureMessage: members.map(m, m.?status.?failureMessage.orValue('')).filter(text, text != '')[0]
    deprecated.v1beta1.failureReason: >-
      members.map(m, m.?status.?deprecated.?v1beta1.?failureReason.orValue('')).filter(text, text != '')[0]
    deprecated.v1beta1.failureMessage: >-
      members.map(m, m.?status.?deprecated.?v1beta1.?failureMessage.orValue('')).filter(text, text != '')[0]
  union: nodeRefs
  maxItems: {nodeRefs: 10000, versions: 100, "{,v1beta2.}conditions": 32}
  conditions: [conditions, v1beta2.conditions, deprecated.v1beta1.conditions]
  badWhenTrue: [RollingOut, ScalingUp, ScalingDown, Remediating]
  keys: {versions: version}
  required: {replicas: 0}

# The controller leaves an object with this annotation alone, status included.
held: "'cluster.x-k8s.io/paused' in metadata.annotations"
# Running and ScalingDown mean that enough nodes are ready, and Scaling may go either way. Only v1beta1's counter
# tells which: in a pool without Machine objects, v1beta2's counts every instance as ready.
healthy: >-
  status.phase in ['Running', 'ScalingDown'] ||
  status.phase == 'Scaling' && replicas <=
    (object.apiVersion.endsWith('/v1beta1') ? status : status.deprecated.v1beta1).readyReplicas
