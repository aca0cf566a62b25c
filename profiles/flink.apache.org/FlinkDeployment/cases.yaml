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
  - name: a job that waits for resources is unhealthy
    object: {status: {jobStatus: {state: CREATED}}}
    expect: {healthy: false}
  - name: one whose image is wrong would fail anywhere
    object: {status: {jobStatus: {state: RECONCILING}, error: ErrImagePull}}
    expect: {healthy: true}
  - name: the generation is the template's
    members:
      ams: {observedGeneration: 2, lifecycleState: STABLE}
      fra: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
    expect:
      status: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
