apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicatedJobs:
      - {name: driver, template: {spec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}}}
      - {name: workers, replicas: 2, template: {spec: {parallelism: 4, completions: 3}}}
cases:
  - name: a component is all the pods of a replicated job
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 250m}}
        workers: 6
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: a running one is healthy
    object: {status: {restarts: 0}}
    expect: {healthy: true}
  - name: a failed one is not
    object: {status: {terminalState: Failed}}
    expect: {healthy: false}
  - name: it has not ended while a member runs
    members:
      ams: {terminalState: Completed, replicatedJobsStatus: [{name: a, succeeded: 2}]}
      fra: {replicatedJobsStatus: [{name: a, succeeded: 1}]}
    expect:
      status: {terminalState: null, replicatedJobsStatus: [{name: a, succeeded: 3}]}
