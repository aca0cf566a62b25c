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

healthy:
  # Under OnDelete, and below the partition, pods are meant to stay old.
  - >-
    spec.?updateStrategy.?type.orValue('') == 'OnDelete' ||
    status.updatedReplicas >= spec.?replicas.orValue(1) - spec.?updateStrategy.?rollingUpdate.?partition.orValue(0)
  - status.availableReplicas >= spec.?replicas.orValue(1)
