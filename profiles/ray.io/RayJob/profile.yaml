apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayJob, versions: [v1, v1alpha1]}

components:
  - {name: ray-head, podTemplate: spec.rayClusterSpec.headGroupSpec.template, when: has(spec.rayClusterSpec.headGroupSpec)}
  - each: spec.rayClusterSpec.workerGroupSpecs.*
    name: {expr: "item.?groupName.orValue('') == '' ? 'worker-' + string(int(key) + 1) : item.groupName"}
    replicas: {expr: "item.?replicas.orValue(0) * item.?numOfHosts.orValue(1)"}
    podTemplate: item.template
podTemplate: spec.submitterPodTemplate

status:
  worst:
    jobStatus: [FAILED, STOPPED, PENDING, RUNNING, SUCCEEDED]
    jobDeploymentStatus: [Failed, ValidationFailed, Retrying, Suspending, Suspended, Waiting, Initializing, Running, Complete]
  follow: {reason: jobDeploymentStatus, message: jobDeploymentStatus}
  count: [succeeded, failed]
  earliest: startTime
  completed: endTime
  same: [jobId, rayClusterName, dashboardURL, rayJobInfo, rayClusterStatus]
  conditions: false
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

healthy: status.jobDeploymentStatus == 'Running' || status.jobDeploymentStatus == 'Complete' && status.jobStatus == 'SUCCEEDED'
