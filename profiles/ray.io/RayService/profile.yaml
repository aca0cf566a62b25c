apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayService, versions: [v1, v1alpha1]}

# Karmada's own script spreads a share over the worker groups, so the count is the one that it
# expects: the head, and each group's replicas.
replicas:
  expr: >-
    !has(spec.rayClusterConfig.headGroupSpec) ? 0
    : 1 + spec.rayClusterConfig.?workerGroupSpecs.orValue([]).map(group, group.?replicas.orValue(0)).sum()
  default: 0
podTemplate: spec.rayClusterConfig.{headGroupSpec,workerGroupSpecs.*}.template

status:
  count: numServeEndpoints
  latest: lastUpdateTime
  worst: {serviceStatus: ['', Running]}
  follow: {activeServiceStatus: serviceStatus, pendingServiceStatus: serviceStatus}
  badWhenTrue: [UpgradeInProgress, RollbackInProgress]
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

# v1alpha1, and releases before the conditions, have only the service status.
healthy: "has(status.conditions) ? status.condition('Ready') == 'True' : status.serviceStatus == 'Running'"
