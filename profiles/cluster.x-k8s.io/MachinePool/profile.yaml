apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: cluster.x-k8s.io, kind: MachinePool, versions: [v1beta2, v1beta1]}

# Under the cluster autoscaler, an unset count starts at the minimum.
replicas:
  path: spec.replicas
  expr: >-
    has(spec.replicas) ? spec.replicas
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
      ['min', 'max'].all(end, 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-' + end + '-size' in metadata.annotations) ||
      metadata.annotations['cluster.x-k8s.io/replicas-managed-by'] != 'false'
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
  follow: {failureReason: phase, failureMessage: phase}
  union: nodeRefs
  maxItems: {nodeRefs: 10000}
  conditions: [conditions, v1beta2.conditions, deprecated.v1beta1.conditions]
  badWhenTrue: [RollingOut, ScalingUp, ScalingDown, Remediating]
  keys: {versions: version}
  required: {replicas: 0}

# Health follows core/reconcilers/machinepool/machinepool_controller_phases.go in Cluster API v1.14.0.
# The controller leaves an object with this annotation alone, status included.
held: "'cluster.x-k8s.io/paused' in metadata.annotations"
# Running and ScalingDown mean that enough nodes are ready, and Scaling may go either way. Only v1beta1's counter
# tells which: in a pool without Machine objects, v1beta2's counts every instance as ready.
healthy: >-
  status.phase in ['Running', 'ScalingDown'] ||
  status.phase == 'Scaling' && replicas <=
    (object.apiVersion.endsWith('/v1beta1') ? status : status.deprecated.v1beta1).readyReplicas
