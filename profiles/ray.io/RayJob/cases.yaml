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
        - {groupName: tpu, replicas: 2, numOfHosts: 4,
           template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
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
  - name: what KubeRay adds to the pods follows
    object:
      spec:
        rayClusterSpec:
          authOptions: {mode: token, secretName: token}
          headGroupSpec: {ingressOptions: {tls: [{secretName: tls}]}}
          autoscalerOptions: {envFrom: [{configMapRef: {name: tuning}}]}
          enableInTreeAutoscaling: true
          historyServerOptions: {collectorOptions: {env: [{valueFrom: {secretKeyRef: {name: bucket}}}]}}
          gcsFaultToleranceOptions:
            redisUsername: {valueFrom: {configMapKeyRef: {name: user}}}
            redisPassword: {valueFrom: {secretKeyRef: {name: login}}}
            storage: {claimName: state}
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/token, v1/Secret/tls, v1/Secret/bucket, v1/Secret/login,
                     v1/ConfigMap/tuning, v1/ConfigMap/user, v1/PersistentVolumeClaim/state, v1/Secret/pull]
  - name: a group stays within its bounds, and a suspended one has no pods
    object:
      spec:
        rayClusterSpec:
          workerGroupSpecs:
            - {groupName: raised, replicas: 0, minReplicas: 2, numOfHosts: 3}
            - {groupName: capped, replicas: 7, maxReplicas: 4}
            - {groupName: resting, replicas: 7, minReplicas: 1, suspend: true}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        raised: 6
        capped: 4
        resting: 0
  - name: the autoscaler runs in the head
    object:
      spec:
        rayClusterSpec:
          enableInTreeAutoscaling: true
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 750m, memory: 512Mi}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the autoscaler's stated resources replace its defaults whole
    object:
      spec:
        rayClusterSpec:
          enableInTreeAutoscaling: true
          autoscalerOptions: {resources: {limits: {cpu: 100m}}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 350m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the autoscaler's options add nothing while it is off
    object:
      spec:
        rayClusterSpec:
          autoscalerOptions: {resources: {limits: {cpu: 100m}}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: a submitter without a template has KubeRay's size
    object: {spec: {submissionMode: K8sJobMode, submitterPodTemplate: null}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
        ray-job-submitter: {replicas: 1, requests: {cpu: 500m, memory: 200Mi}}
  - name: a submitter's template replaces that size
    object:
      spec:
        submissionMode: K8sJobMode
        submitterPodTemplate: {spec: {containers: [{resources: {requests: {cpu: 3}}}]}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
        ray-job-submitter: {replicas: 1, requests: {cpu: '3'}}
  - name: a sidecar submitter runs in the head
    object: {spec: {submissionMode: SidecarMode}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 750m, memory: 200Mi}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the cluster that it selects follows, at the job's own version
    object:
      apiVersion: ray.io/v1alpha1
      spec: {submissionMode: K8sJobMode, rayClusterSpec: null, clusterSelector: {ray.io/cluster: shared}}
    expect: {components: {}, dependencies: [ray.io/v1alpha1/RayCluster/shared, v1/Secret/pull]}
  - name: it does not run while a member is silent
    members: {ams: {jobStatus: RUNNING, jobDeploymentStatus: Running}, fra: null}
    expect: {status: {jobStatus: '', jobDeploymentStatus: Initializing}}
  - name: one member's failure shows with its reason, though another is silent
    members: {ams: null, fra: {jobStatus: FAILED, jobDeploymentStatus: Failed, reason: AppFailed}}
    expect: {status: {jobStatus: FAILED, jobDeploymentStatus: Failed, reason: AppFailed}}
  - name: it ends with its last member
    members:
      ams: {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete, endTime: '2026-05-01T11:00:00Z'}
      fra: {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete, endTime: '2026-05-01T10:00:00Z'}
    expect: {status: {jobStatus: SUCCEEDED, jobDeploymentStatus: Complete, endTime: '2026-05-01T11:00:00Z'}}
