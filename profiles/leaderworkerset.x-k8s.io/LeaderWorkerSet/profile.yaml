apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: leaderworkerset.x-k8s.io, kind: LeaderWorkerSet, versions: [v1]}

# A replica is a whole group. Karmada fits a replica's requirements on one node, and a group may
# span several, so they are those of its largest pod.
replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.leaderWorkerTemplate.{worker,leader}Template
claimTemplates: spec.leaderWorkerTemplate.volumeClaimTemplates

status:
  count: [replicas, readyReplicas, updatedReplicas]
  same: hpaPodSelector
  # Here Progressing is True only until every group is ready.
  badWhenTrue: [Progressing, UpdateInProgress]

# An update is healthy while it keeps its floor.
healthy: >-
  status.condition('Available') == 'True' ||
  status.condition('UpdateInProgress') == 'True' && status.readyReplicas >= rollingFloor(
    spec.?rolloutStrategy.?rollingUpdateConfiguration.orValue({'maxUnavailable': 1}), spec.?replicas.orValue(1))
