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

# Health follows pkg/controller/cloneset/sync/cloneset_sync_utils.go in Kruise v1.9.0.
healthy:
  # Only a passed progress deadline makes this condition False.
  - status.condition('Progressing') != 'False'
  # The first generation is a first start, which needs every pod.
  - >-
    status.availableReplicas >= replicas || metadata.generation > 1 &&
    status.availableReplicas >= availabilityFloor(replicas, spec.?updateStrategy, {'maxUnavailable': '20%', 'roundUp': true})
