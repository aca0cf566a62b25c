apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: CloneSet, versions: [v1beta1, v1alpha1]}

replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.template
claimTemplates: spec.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, availableReplicas,
          updatedReplicas, updatedReadyReplicas, updatedAvailableReplicas, expectedUpdatedReplicas]
  same: [currentRevision, updateRevision, labelSelector]
  required: {replicas: 0, readyReplicas: 0, availableReplicas: 0, updatedReplicas: 0, updatedReadyReplicas: 0}
  badWhenTrue: [FailedScale, FailedUpdate]

healthy:
  # The partition is how many pods are meant to stay old. v1beta1 moved it under rollingUpdate.
  - >-
    status.updatedReplicas >= spec.?replicas.orValue(1) - scaled(
      spec.?updateStrategy.?rollingUpdate.?partition.or(spec.?updateStrategy.?partition).orValue(0),
      spec.?replicas.orValue(1))
  - status.availableReplicas >= spec.?replicas.orValue(1)
