apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayCluster, versions: [v1, v1alpha1]}

components:
  - {name: ray-head, podTemplate: spec.headGroupSpec.template, when: has(spec.headGroupSpec)}
  - each: spec.workerGroupSpecs.*
    name: {expr: "item.?groupName.orValue('') == '' ? 'worker-' + string(int(key) + 1) : item.groupName"}
    replicas: {expr: "item.?replicas.orValue(0) * item.?numOfHosts.orValue(1)"}
    podTemplate: item.template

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
  badWhenTrue: [RayClusterSuspending, RayClusterSuspended]
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

# This follows raycluster_controller.go of KubeRay 1.7. v1alpha1, and releases before the conditions, have only the state.
# The state stays ready once every pod has run, so it tells a refused scale-up from a refused first start.
healthy: >-
  status.condition('HeadPodReady') == '' ? status.state == 'ready'
  : status.condition('HeadPodReady') == 'True' && status.condition('RayClusterProvisioned') == 'True' &&
    (status.condition('ReplicaFailure') != 'True' ||
     status.state == 'ready' && status.?readyWorkerReplicas.orValue(0) >= status.?minWorkerReplicas.orValue(0))
