apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: leaderworkerset.x-k8s.io, kind: LeaderWorkerSet, versions: [v1]}

# This follows leaderworkerset_controller.go and pod_controller.go of LeaderWorkerSet 0.10.
# A replica is a whole group. Karmada fits a replica's requirements on one node, and a group may
# span several, so they are those of its largest pod.
replicas:
  path: spec.replicas
  default: 1
  divisible: true
  revise:
    # The webhook rounds a percentage down, and refuses an update that may neither add a group nor take one away.
    spec.rolloutStrategy.rollingUpdateConfiguration.maxUnavailable: >-
      type(value) == string && int(value.replace('%', '')) * share < 100 && scaled(value, share) > 0 &&
      scaled(spec.rolloutStrategy.rollingUpdateConfiguration.?maxSurge.orValue(0), share) == 0 ? 1 : null
    # Each member holds back its part, and at least one group, so that a canary never replaces all of its groups.
    spec.rolloutStrategy.rollingUpdateConfiguration.partition: >-
      value > 0 ? math.greatest(1, value * share / replicas) : null
podSpec:
  # A group of one is only its leader, which is made from the workers' template if it has none of its own.
  - expr: >-
      spec.leaderWorkerTemplate.?size.orValue(1) == 1 && has(spec.leaderWorkerTemplate.leaderTemplate)
        ? null : spec.leaderWorkerTemplate.workerTemplate.spec
  - spec.leaderWorkerTemplate.leaderTemplate.spec
# The workers' claims stay in the member while a group is shrunk to its leader.
references: [{path: spec.leaderWorkerTemplate.workerTemplate.spec, as: PodSpec}]
claimTemplates: spec.leaderWorkerTemplate.volumeClaimTemplates
# A group that is not updated yet is recreated from its own revision.
rolledOut: status.?updatedReplicas.orValue(0) == status.?replicas.orValue(0)

status:
  count: [replicas, readyReplicas, updatedReplicas]
  same: hpaPodSelector
  # Here Progressing is True only until every group is ready.
  badWhenTrue: [Progressing]

# Available needs every group, and is absent until it has once been True. So a first start needs every group, and an
# update or a scale-up its floor.
healthy: >-
  status.condition('Available') == 'True' ||
  (status.condition('Available') == 'False' || status.condition('UpdateInProgress') == 'True') &&
  status.readyReplicas >= availabilityFloor(replicas, spec.?rolloutStrategy.?rollingUpdateConfiguration, {})
