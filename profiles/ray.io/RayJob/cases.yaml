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
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy while its cluster starts
    object: {status: {jobDeploymentStatus: Initializing}}
    expect: {healthy: false}
  - name: it is unhealthy until its submitter has run
    object: {status: {jobDeploymentStatus: Running}}
    expect: {healthy: false}
  - name: it is unhealthy while the job is pending
    object: {status: {jobDeploymentStatus: Running, jobStatus: PENDING}}
    expect: {healthy: false}
  - name: an interactive one that waits for its user is healthy
    object: {spec: {submissionMode: InteractiveMode}, status: {jobDeploymentStatus: Waiting}}
    expect: {healthy: true}
  - name: a running one is healthy
    object: {status: {jobDeploymentStatus: Running, jobStatus: RUNNING}}
    expect: {healthy: true}
  - name: a retry is unhealthy until it runs
    object: {status: {jobDeploymentStatus: Retrying, jobStatus: FAILED}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {jobDeploymentStatus: Suspended}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object: {status: {jobDeploymentStatus: Suspended}}
    expect: {healthy: false}
  - name: one past its deadline is unhealthy, though the job still reads as running
    object: {status: {jobDeploymentStatus: Failed, jobStatus: RUNNING}}
    expect: {healthy: false}
  - name: one that ended badly is unhealthy
    object: {status: {jobDeploymentStatus: Complete, jobStatus: FAILED}}
    expect: {healthy: false}
  - name: one that its user stopped is healthy
    object: {status: {jobDeploymentStatus: Complete, jobStatus: STOPPED}}
    expect: {healthy: true}
  - name: one that succeeded is healthy
    object: {status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}}
    expect: {healthy: true}
  - name: it has not succeeded while a member runs
    members:
      ams: {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete}
      fra: {jobStatus: RUNNING, jobDeploymentStatus: Running}
    expect:
      status: {jobStatus: RUNNING, jobDeploymentStatus: Running}
