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

# Health follows pkg/controllers/leaderworkerset_controller.go in LeaderWorkerSet v0.10.0. Available needs every group,
# and is absent until it has once been True. So a first start needs every group, and an update or a scale-up its floor.
healthy: >-
  status.condition('Available') == 'True' ||
  (status.condition('Available') == 'False' || status.condition('UpdateInProgress') == 'True') &&
  status.readyReplicas >= availabilityFloor(replicas, spec.?rolloutStrategy.?rollingUpdateConfiguration, {})
