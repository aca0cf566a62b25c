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

# Health follows pkg/controller/uniteddeployment/uniteddeployment_controller.go in Kruise v1.9.0.
healthy:
  - status.readyReplicas > 0
  # An update creates its first pod at once. With none it is stuck, unless something holds it back.
  # Every object is given an empty manualUpdate, so only its partitions count.
  - >-
    status.updatedReplicas > 0 ||
    spec.updateStrategy.manualUpdate.partitions.exists(subset, spec.updateStrategy.manualUpdate.partitions[subset] > 0) ||
    spec.template.exists(kind, [spec.template[kind].spec].all(workload,
      workload.paused || workload.updateStrategy.paused || workload.updateStrategy.rollingUpdate.paused ||
      workload.updateStrategy.type == 'OnDelete'))
  # The first generation is a first start, which needs every pod. Later, all subsets update at once, and each keeps
  # the floor of the kind that the template wraps.
  - >-
    status.readyReplicas >= replicas || metadata.generation > 1 && spec.template.exists(kind, status.readyReplicas >= (
      has(status.subsetReplicas) ? status.subsetReplicas.map(subset, status.subsetReplicas[subset])
      : status.subsetStatuses.map(subset, subset.?replicas.orValue(0))
    ).map(size, availabilityFloor(size, spec.template[kind].spec.?updateStrategy.or(spec.template[kind].spec.?strategy),
      kind == 'deploymentTemplate' ? {'maxSurge': '25%', 'maxUnavailable': '25%'}
      : kind == 'cloneSetTemplate' ? {'maxUnavailable': '20%', 'roundUp': true} : {})).sum())
