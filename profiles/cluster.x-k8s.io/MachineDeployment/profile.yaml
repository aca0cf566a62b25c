# Follows core/webhooks/admission/machinedeployment.go and core/reconcilers/machinedeployment in Cluster API v1.14.0.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: cluster.x-k8s.io, kind: MachineDeployment, versions: [v1beta2, v1beta1]}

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
  - {path: spec.template.spec.bootstrap.dataSecretName, kind: Secret}
apiVersions:
  KubeadmConfig.bootstrap.cluster.x-k8s.io: v1beta2
  KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io: v1beta2
# An old MachineSet makes its replacements from its own templates. v1beta1 has the second counter.
rolledOut: status.?upToDateReplicas.or(status.?updatedReplicas).orValue(0) == status.replicas

retain:
  - path: spec.replicas
    when: >-
      metadata.annotations['cluster.x-k8s.io/replicas-managed-by'] != 'false' || ['min', 'max'].all(end,
        'cluster.x-k8s.io/cluster-api-autoscaler-node-group-' + end + '-size' in metadata.annotations)

status:
  # Each version keeps the other's counters and conditions in a corner of its status.
  count:
    - replicas
    - versions.*.replicas
    - "{,v1beta2.,deprecated.v1beta1.}{ready,available,unavailable,updated,upToDate}Replicas"
  worst: {phase: [Failed, Unknown, ScalingUp, ScalingDown, Running]}
  silent: {phase: Unknown}
  same: selector
  conditions: [conditions, v1beta2.conditions, deprecated.v1beta1.conditions]
  badWhenTrue: [RollingOut, ScalingUp, ScalingDown, Remediating]
  keys: {versions: version}
  maxItems: {versions: 100, "{,v1beta2.}conditions": 32}
  required: {replicas: 0}

# The controller leaves an object with this annotation alone, status included. `spec.paused` only halts a rollout.
held: "'cluster.x-k8s.io/paused' in metadata.annotations"
# A rollout is healthy while it keeps its floor. The phase says nothing about that.
healthy: >-
  status.observedGeneration > 0 && status.availableReplicas >= availabilityFloor(
    replicas, spec.?rollout.?strategy.or(spec.?strategy), {'maxSurge': 1, 'maxUnavailable': 0})
