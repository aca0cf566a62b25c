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
  - status.availableReplicas > 0
  # The first generation is neither an update nor a scale-up, so it needs every pod. So does a set whose bounds
  # the controller cannot read. v1beta1 has the bounds under rollingUpdate. Without a surge, a percentage rounds up.
  - >-
    status.availableReplicas >= spec.?replicas.orValue(1) ||
    metadata.generation > 1 && spec.?updateStrategy.?type.orValue('') != 'OnDelete' &&
    [merged([{'maxSurge': 0, 'maxUnavailable': '20%'},
             spec.?updateStrategy.?rollingUpdate.or(spec.?updateStrategy).orValue({})])].all(update,
      [update.maxSurge, update.maxUnavailable].all(bound, type(bound) == int ? bound >= 0 : bound.matches('^[0-9]+%$')) &&
      status.availableReplicas >= (scaled(update.maxSurge, spec.?replicas.orValue(1)) > 0
        ? rollingFloor(update, spec.?replicas.orValue(1))
        : spec.?replicas.orValue(1) - scaled(update.maxUnavailable, spec.?replicas.orValue(1))))
