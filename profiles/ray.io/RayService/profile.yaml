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

# This follows rayservice_controller.go of KubeRay 1.7, where Ready means that some pod serves, even during an upgrade.
# v1alpha1 and releases up to 1.2 have no conditions. In an upgrade those releases give the pending cluster's service
# status, so the active cluster's applications decide.
healthy: >-
  status.condition('Ready') != '' ? status.condition('Ready') == 'True'
  : status.serviceStatus == 'Running' ||
    has(status.pendingServiceStatus.rayClusterName) && size(status.activeServiceStatus.applicationStatuses) > 0 &&
    status.activeServiceStatus.applicationStatuses.all(name,
      status.activeServiceStatus.applicationStatuses[name].status == 'RUNNING')
