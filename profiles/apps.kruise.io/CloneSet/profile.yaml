apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: CloneSet, versions: [v1beta1, v1alpha1]}

# It follows cloneset_status.go and sync/cloneset_sync_utils.go in pkg/controller/cloneset of Kruise v1.9.0.
# v1beta1 is newer than that release, and follows commit 07169cfac.
replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.template
claimTemplates: spec.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, availableReplicas,
          updatedReplicas, updatedReadyReplicas, updatedAvailableReplicas, expectedUpdatedReplicas]
  same: [currentRevision, updateRevision, labelSelector]
  required: {replicas: 0, readyReplicas: 0, availableReplicas: 0, updatedReplicas: 0, updatedReadyReplicas: 0}

healthy:
  # Only a passed progress deadline makes this condition False.
  - status.condition('Progressing') != 'False'
  # The first generation is a first start, which needs every pod.
  - >-
    status.availableReplicas >= replicas || metadata.generation > 1 && status.availableReplicas >=
      availabilityFloor(replicas, spec.?updateStrategy, {'maxUnavailable': '20%', 'roundUp': true})
