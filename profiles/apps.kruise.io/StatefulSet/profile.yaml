apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: StatefulSet, versions: [v1beta1, v1alpha1]}

replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.template
claimTemplates: spec.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, availableReplicas, currentReplicas,
          updatedReplicas, updatedReadyReplicas, updatedAvailableReplicas]
  same: [currentRevision, updateRevision, labelSelector]
  required: {replicas: 0, readyReplicas: 0, availableReplicas: 0, currentReplicas: 0, updatedReplicas: 0}
  badWhenTrue: [FailedCreatePod, FailedUpdatePod]

# Health follows pkg/controller/statefulset/stateful_set_control.go in Kruise v1.9.0.
healthy:
  - status.availableReplicas > 0
  # The first generation is neither an update nor a scale-up, so it needs every pod.
  # A percentage rounds down, but to no less than 1.
  - >-
    status.availableReplicas >= spec.?replicas.orValue(1) ||
    metadata.generation > 1 && spec.?updateStrategy.?type.orValue('') != 'OnDelete' &&
    [spec.?updateStrategy.?rollingUpdate.?maxUnavailable.orValue(1)].all(bound,
      (type(bound) == int ? bound >= 0 : bound.matches('^[0-9]+%$')) &&
      status.availableReplicas >= rollingFloor({'maxSurge': 0, 'maxUnavailable': bound}, spec.?replicas.orValue(1)))
