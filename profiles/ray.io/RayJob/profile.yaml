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

# This follows rayjob_controller.go of KubeRay 1.7. The deployment is Running before the job has started, and the job's
# status goes stale when the deployment fails. An interactive job waits for its user, and only a user stops a job.
healthy: >-
  status.jobDeploymentStatus == 'Waiting' ? spec.submissionMode == 'InteractiveMode'
  : status.jobDeploymentStatus in ['Running', 'Complete'] && status.jobStatus in ['RUNNING', 'SUCCEEDED', 'STOPPED']
