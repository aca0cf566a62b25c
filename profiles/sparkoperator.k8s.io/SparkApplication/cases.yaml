apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    type: Scala
    imagePullSecrets: [pull]
    driver: {coreRequest: 500m, memory: 512m, serviceAccount: robot}
    executor: {instances: 3, cores: 2, memory: 10g, gpu: {name: example.org/gpu, quantity: 1}, configMaps: [{name: settings}]}
cases:
  - name: memory includes the overhead
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: Python has more overhead, and dynamic allocation a floor
    object: {spec: {type: Python, executor: {gpu: null}, dynamicAllocation: {enabled: true, minExecutors: 5}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 5, requests: {cpu: '2', memory: 14Gi}}
  - name: what the pods need follows
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/pull, v1/ConfigMap/settings]
  - name: a failed submission is unhealthy
    object: {status: {applicationState: {state: SUBMISSION_FAILED}}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {applicationState: {state: RUNNING}}}
    expect: {healthy: true}
  - name: it has not ended while a member runs
    members:
      ams: {applicationState: {state: COMPLETED}, terminationTime: '2026-05-01T10:00:00Z'}
      fra: {applicationState: {state: RUNNING}}
    expect:
      status: {applicationState: {state: RUNNING}, terminationTime: null, driverInfo: {}}
