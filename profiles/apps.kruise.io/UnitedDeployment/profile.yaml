apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: UnitedDeployment, versions: [v1beta1, v1alpha1]}

# It follows uniteddeployment_controller.go, allocator.go and adapter/ in pkg/controller/uniteddeployment of
# Kruise v1.9.0. v1beta1 is newer than that release, and follows commit 07169cfac.
# Without a count, every subset states its own. A member refuses a share that such fixed sizes do not fit.
replicas:
  path: spec.replicas
  expr: "has(spec.replicas) ? spec.replicas : spec.topology.subsets.map(subset, subset.replicas).sum()"
  default: 1
  divisible: true
# The template wraps one workload, to whose pod each subset adds tolerations and a patch. The largest pod is counted.
podSpec:
  - expr: >-
      spec.topology.subsets.map(subset, overlaid(spec.template.map(kind, spec.template[kind].spec.template.spec) +
        [{?'tolerations': subset.?tolerations, ?'containers': subset.?patch.?spec.?containers}], ['name', 'append']))
  - spec.template.*.spec.template.spec
claimTemplates: spec.template.*.spec.volumeClaimTemplates
references:
  - {path: spec.topology.subsets.*.patch.spec, as: PodSpec}

# v1beta1 drops subsetReplicas and updateStatus, and has updatedRevision at the top.
status:
  count: [replicas, readyReplicas, updatedReplicas, updatedReadyReplicas, reservedPods, subsetReplicas,
          updateStatus.currentPartitions, "subsetStatuses.*.{replicas,readyReplicas,partition,reservedPods}"]
  same: [currentRevision, updatedRevision, updateStatus.updatedRevision, labelSelector]
  conditions: [conditions, subsetStatuses.*.conditions]
  required: {replicas: 0, updatedReplicas: 0, currentRevision: ''}

held: replicas == 0
healthy:
  - status.readyReplicas > 0
  # An update creates its first pod at once. With none it is stuck, unless something holds it back.
  # Every object is given an empty manualUpdate, so only its partitions count.
  - >-
    status.updatedReplicas > 0 ||
    [spec.updateStrategy.manualUpdate.partitions].all(held, held.exists(subset, held[subset] > 0)) ||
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
