apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: StatefulSet, versions: [v1beta1, v1alpha1]}

# It follows stateful_set_control.go and statefulset_resize_pvc.go in pkg/controller/statefulset of Kruise v1.9.0.
replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.template
claimTemplates: spec.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, availableReplicas, currentReplicas,
          updatedReplicas, updatedReadyReplicas, updatedAvailableReplicas,
          volumeClaims.*.compatibleReplicas, volumeClaims.*.compatibleReadyReplicas]
  keys: {volumeClaims: volumeClaimName}
  same: [currentRevision, updateRevision, labelSelector]
  required: {replicas: 0, readyReplicas: 0, availableReplicas: 0, currentReplicas: 0, updatedReplicas: 0}

# The first generation is a first start, which needs every pod.
healthy: >-
  status.availableReplicas >= replicas ||
  metadata.generation > 1 && status.availableReplicas >= availabilityFloor(replicas, spec.?updateStrategy, {})
