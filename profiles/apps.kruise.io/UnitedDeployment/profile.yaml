apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: UnitedDeployment, versions: [v1beta1, v1alpha1]}

replicas: {path: spec.replicas, default: 1, divisible: true}
# The template wraps exactly one of four workload templates.
podTemplate: spec.template.{deployment,statefulSet,advancedStatefulSet,cloneSet}Template.spec.template
claimTemplates: spec.template.{statefulSet,advancedStatefulSet,cloneSet}Template.spec.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, updatedReplicas, updatedReadyReplicas, reservedPods, subsetReplicas]
  same: [currentRevision, updatedRevision, labelSelector]
  required: {replicas: 0, updatedReplicas: 0, currentRevision: ''}
  badWhenTrue: [SubsetFailure]

healthy:
  # A manual update may hold pods back on purpose.
  - has(spec.?updateStrategy.manualUpdate) || status.updatedReplicas >= spec.?replicas.orValue(1)
  - status.?readyReplicas.orValue(0) >= spec.?replicas.orValue(1)
