apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayService, versions: [v1, v1alpha1]}

# Karmada's own script spreads a share over the worker groups, so the count is the one that it expects: the head, and
# each group's replicas. Only a lone group is held to its bounds, since the script would give the difference to others.
replicas:
  expr: >-
    !has(spec.rayClusterConfig.headGroupSpec) ? 0
    : 1 + spec.rayClusterConfig.?workerGroupSpecs.orValue([]).map(group,
      size(spec.rayClusterConfig.workerGroupSpecs) > 1 ? group.?replicas.orValue(0)
      : group.?suspend.orValue(false) ? 0
      : math.greatest(group.?minReplicas.orValue(0),
          math.least(group.?replicas.orValue(0), group.?maxReplicas.orValue(2147483647)))).sum()
  default: 0
# The pods follow common/pod.go of KubeRay 1.7, which adds the autoscaler's container to the head.
podSpec:
  - expr: >-
      overlaid([spec.rayClusterConfig.?headGroupSpec.?template.?spec, {'containers':
        !spec.rayClusterConfig.?enableInTreeAutoscaling.orValue(false) ? []
        : [merged([{'resources': {'requests': {'cpu': '500m', 'memory': '512Mi'}}},
                   spec.rayClusterConfig.?autoscalerOptions.orValue({})])]}], ['append'])
  - spec.rayClusterConfig.workerGroupSpecs.*.template.spec
containers: spec.rayClusterConfig.historyServerOptions.collectorOptions

references:
  - kind: Secret
    path:
      - spec.rayClusterConfig.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.secretKeyRef.name
      - spec.rayClusterConfig.{authOptions,headGroupSpec.ingressOptions.tls.*}.secretName
  - kind: ConfigMap
    path: spec.rayClusterConfig.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.configMapKeyRef.name
  - {kind: PersistentVolumeClaim, path: spec.rayClusterConfig.gcsFaultToleranceOptions.storage.claimName}

status:
  count: numServeEndpoints
  latest: lastUpdateTime
  worst: {serviceStatus: ['', Running]}
  follow: {activeServiceStatus: serviceStatus, pendingServiceStatus: serviceStatus}
  badWhenTrue: [Suspending]
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

# This follows rayservice_controller.go, where Ready means that some pod serves, even during an upgrade. v1alpha1 and
# releases up to 1.2 have no conditions. In an upgrade those releases give the pending cluster's service status, so the
# active cluster's applications decide.
healthy: >-
  status.condition('Ready') != '' ? status.condition('Ready') == 'True'
  : status.serviceStatus == 'Running' ||
    has(status.pendingServiceStatus.rayClusterName) && size(status.activeServiceStatus.applicationStatuses) > 0 &&
    status.activeServiceStatus.applicationStatuses.all(name,
      status.activeServiceStatus.applicationStatuses[name].status == 'RUNNING')
