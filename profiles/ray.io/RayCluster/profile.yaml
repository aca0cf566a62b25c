apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayCluster, versions: [v1, v1alpha1]}

# The pods follow common/pod.go and utils/util.go of KubeRay 1.7, which adds the autoscaler's container to the head.
components:
  - name: ray-head
    when: has(spec.headGroupSpec)
    podSpec:
      expr: >-
        overlaid([spec.headGroupSpec.?template.?spec, {'containers': !spec.?enableInTreeAutoscaling.orValue(false) ? []
          : [merged([{'resources': {'requests': {'cpu': '500m', 'memory': '512Mi'}}},
                     spec.?autoscalerOptions.orValue({})])]}], ['append'])
    containers: &collector spec.historyServerOptions.collectorOptions
  - each: spec.workerGroupSpecs.*
    name:
      expr: >-
        item.?groupName.orValue('') in ['', 'ray-head'] ? 'worker-' + string(int(key) + 1) : item.groupName
    replicas:
      expr: >-
        item.?suspend.orValue(false) ? 0 : item.?numOfHosts.orValue(1) * math.greatest(item.?minReplicas.orValue(0),
          math.least(item.?replicas.orValue(0), item.?maxReplicas.orValue(2147483647)))
    podTemplate: item.template
    containers: *collector

references:
  - kind: Secret
    path:
      - spec.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.secretKeyRef.name
      - spec.{authOptions,headGroupSpec.ingressOptions.tls.*}.secretName
  - kind: ConfigMap
    path: spec.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.configMapKeyRef.name
  - {kind: PersistentVolumeClaim, path: spec.gcsFaultToleranceOptions.storage.claimName}

# Ray's autoscaler edits the member's groups.
retain:
  - path: spec.workerGroupSpecs.*.{replicas,scaleStrategy}
    key: groupName
    when: spec.enableInTreeAutoscaling

status:
  count: "{ready,available,desired,min,max}WorkerReplicas"
  sum: desired{CPU,GPU,TPU,Memory}
  latest: lastUpdateTime
  worst: {state: [failed, unhealthy, suspended, ready]}
  follow: {reason: state, stateTransitionTimes: state, head: state}
  union: endpoints
  badWhenTrue: [RayClusterSuspending]
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

# This follows raycluster_controller.go. v1alpha1, and releases before the conditions, have only the state.
# The state stays ready once every pod has run, so it tells a refused scale-up from a refused first start.
healthy: >-
  status.condition('HeadPodReady') == '' ? status.state == 'ready'
  : status.condition('HeadPodReady') == 'True' && status.condition('RayClusterProvisioned') == 'True' &&
    (status.condition('ReplicaFailure') != 'True' ||
     status.state == 'ready' && status.?readyWorkerReplicas.orValue(0) >= status.?minWorkerReplicas.orValue(0))
