apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: flink.apache.org/v1beta1
  kind: FlinkDeployment
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    serviceAccount: robot
    flinkConfiguration: {taskmanager.numberOfTaskSlots: '2'}
    job: {parallelism: 5}
    jobManager: {resource: {cpu: 0.5, memory: 1024m}}
    taskManager: {resource: {cpu: 2, memory: 2g}}
cases:
  - name: sizes are in Flink's units, and task managers follow from the slots
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 500m, memory: 1Gi}}
        taskmanager: {replicas: 3, requests: {cpu: '2', memory: 2Gi}}
  - name: as one workload it is all its pods, at the larger size
    expect: {replicas: 4, requests: {cpu: '2', memory: 2Gi}}
  - name: a task manager has one slot by default
    object: {spec: {flinkConfiguration: null}}
    expect: {replicas: 6}
  - name: its account follows
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a job that waits for resources is unhealthy
    object: {status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: READY, jobStatus: {state: CREATED}}}
    expect: {healthy: false}
  - name: one that cannot pull its image is unhealthy, so that the old copy stays
    object: {status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: ERROR, jobStatus: {state: RECONCILING}, error: ErrImagePull}}
    expect: {healthy: false}
  - name: a running job is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
    expect: {healthy: true}
  - name: a job that runs after a rollback is healthy
    object: {status: {lifecycleState: ROLLED_BACK, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
    expect: {healthy: true}
  - name: an upgrade is unhealthy once it has ended the old job
    object: {status: {lifecycleState: UPGRADING, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}}}
    expect: {healthy: false}
  - name: a restarting job is unhealthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RESTARTING}}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {job: {state: suspended}}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {job: {state: suspended}}
      status: {lifecycleState: SUSPENDED, jobManagerDeploymentStatus: MISSING, jobStatus: {state: RECONCILING}, observedGeneration: 1}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object:
      spec: {job: {state: running}}
      status: {lifecycleState: SUSPENDED, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}}
    expect: {healthy: false}
  - name: a failed job is unhealthy
    object: {status: {lifecycleState: FAILED, jobManagerDeploymentStatus: READY, jobStatus: {state: FAILED}}}
    expect: {healthy: false}
  - name: a finished job is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: FINISHED}}}
    expect: {healthy: true}
  - name: a job that its user cancelled is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: CANCELED}}}
    expect: {healthy: true}
  - name: a session cluster is unhealthy until its JobManager answers
    object:
      spec: {job: null}
      status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: READY}
    expect: {healthy: false}
  - name: a session cluster that has recovered is healthy
    object:
      spec: {job: null}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RECONCILING}}
    expect: {healthy: true}
  - name: a session cluster without its JobManager is unhealthy
    object:
      spec: {job: null}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: DEPLOYING}
    expect: {healthy: false}
  - name: the generation is the template's
    members:
      ams: {observedGeneration: 2, lifecycleState: STABLE}
      fra: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
    expect:
      status: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
