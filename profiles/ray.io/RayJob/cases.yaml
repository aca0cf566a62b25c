apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    submitterPodTemplate: {spec: {imagePullSecrets: [{name: pull}]}}
    rayClusterSpec:
      headGroupSpec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
      workerGroupSpecs:
        - {groupName: tpu, replicas: 2, numOfHosts: 4, template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: a replica of a group is all its hosts
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: a job for an existing cluster has no components
    object: {spec: {rayClusterSpec: null}}
    expect: {components: {}}
  - name: the submitter's references follow too
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/pull]
  - name: a running one is healthy
    object: {status: {jobDeploymentStatus: Running}}
    expect: {healthy: true}
  - name: one that ended badly is not
    object: {status: {jobDeploymentStatus: Complete, jobStatus: FAILED}}
    expect: {healthy: false}
  - name: it has not succeeded while a member runs
    members:
      ams: {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete}
      fra: {jobStatus: RUNNING, jobDeploymentStatus: Running}
    expect:
      status: {jobStatus: RUNNING, jobDeploymentStatus: Running}
