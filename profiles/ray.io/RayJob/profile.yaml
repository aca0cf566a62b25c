apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: ray.io, kind: RayJob, versions: [v1, v1alpha1]}

# The pods follow common/pod.go, common/job.go and utils/util.go of KubeRay 1.7. It adds the autoscaler's container to
# the head. The submitter is another container there, or a pod of its own, or is not needed.
components:
  - name: ray-head
    each: spec.rayClusterSpec
    when: has(item.headGroupSpec)
    podSpec:
      expr: >-
        overlaid([item.headGroupSpec.?template.?spec, {'containers': !item.?enableInTreeAutoscaling.orValue(false) ? []
          : [merged([{'resources': {'requests': {'cpu': '500m', 'memory': '512Mi'}}},
                     item.?autoscalerOptions.orValue({})])]}], ['append'])
    containers: &collector spec.rayClusterSpec.historyServerOptions.collectorOptions
    resources: {expr: "spec.submissionMode == 'SidecarMode' ? {'requests': {'cpu': '500m', 'memory': '200Mi'}} : null"}
  - each: spec.rayClusterSpec.workerGroupSpecs.*
    name:
      expr: >-
        item.?groupName.orValue('') in ['', 'ray-head', 'ray-job-submitter']
          ? 'worker-' + string(int(key) + 1) : item.groupName
    replicas:
      expr: >-
        item.?suspend.orValue(false) ? 0 : item.?numOfHosts.orValue(1) * math.greatest(item.?minReplicas.orValue(0),
          math.least(item.?replicas.orValue(0), item.?maxReplicas.orValue(2147483647)))
    podTemplate: item.template
    containers: *collector
  - name: ray-job-submitter
    when: has(spec.rayClusterSpec) && spec.submissionMode == 'K8sJobMode'
    podTemplate: spec.submitterPodTemplate
    resources: {expr: "has(spec.submitterPodTemplate) ? null : {'requests': {'cpu': '500m', 'memory': '200Mi'}}"}
podTemplate: spec.submitterPodTemplate

references:
  - {kind: RayCluster, path: 'spec.clusterSelector["ray.io/cluster"]', apiVersion: {expr: object.apiVersion}}
  - kind: Secret
    path:
      - spec.rayClusterSpec.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.secretKeyRef.name
      - spec.rayClusterSpec.{authOptions,headGroupSpec.ingressOptions.tls.*}.secretName
  - kind: ConfigMap
    path: spec.rayClusterSpec.gcsFaultToleranceOptions.{redisUsername,redisPassword}.valueFrom.configMapKeyRef.name
  - {kind: PersistentVolumeClaim, path: spec.rayClusterSpec.gcsFaultToleranceOptions.storage.claimName}

status:
  worst:
    jobStatus: [FAILED, STOPPED, '', PENDING, RUNNING, SUCCEEDED]
    jobDeploymentStatus:
      [Failed, ValidationFailed, Retrying, Suspending, Suspended, Waiting, Initializing, Running, Complete]
  silent: {jobStatus: '', jobDeploymentStatus: Initializing}
  follow: {reason: jobDeploymentStatus, message: jobDeploymentStatus}
  count: [succeeded, failed]
  earliest: startTime
  completed: endTime
  same: [jobId, rayClusterName, dashboardURL, rayJobInfo, rayClusterStatus]
  conditions: false
  # KubeRay does not write a status in which only the generation has changed.
  observedGeneration: false

# This follows rayjob_controller.go. The deployment is Running before the job has started, and the job's status goes
# stale when the deployment fails. An interactive job waits for its user, and only a user stops a job.
healthy: >-
  status.jobDeploymentStatus == 'Waiting' ? spec.submissionMode == 'InteractiveMode'
  : status.jobDeploymentStatus in ['Running', 'Complete'] && status.jobStatus in ['RUNNING', 'SUCCEEDED', 'STOPPED']
