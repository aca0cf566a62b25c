# Recorded under JobSet v0.11.0 (OpenShift's fork, ed035e13) and Kueue's main branch before v0.20 (ff69552e79), and cut
# down to the fields that matter and to one of its two replicated jobs.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# The template.
object:
  apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: train, namespace: shop, generation: 1}
  spec:
    replicatedJobs:
      - name: workers
        replicas: 1
        template:
          spec:
            parallelism: 2
            template:
              spec: &pod
                containers: [{name: app, resources: {requests: {cpu: 10m}}}]
                volumes: [{name: c, configMap: {name: conf}}]
cases:
  - name: its pods are counted, and their ConfigMap follows
    expect: {components: {workers: {replicas: 2, requests: {cpu: 10m}}}, dependencies: [v1/ConfigMap/conf]}
  - name: the defaults of its creation stay, since they cannot change
    observed:
      spec: &defaults
        network: {enableDNSHostnames: true, publishNotReadyAddresses: true}
        startupPolicy: {startupPolicyOrder: AnyOrder}
        successPolicy: {operator: All}
        replicatedJobs:
          - name: workers
            replicas: 1
            template:
              spec: {parallelism: 2, completionMode: Indexed, template: {spec: {<<: *pod, restartPolicy: OnFailure}}}
    expect: {retained: {spec: *defaults}}
  - name: the template resumes it
    object: {spec: {suspend: false}}
    observed: {spec: {<<: *defaults, suspend: true}}
    expect: {retained: {spec: *defaults}}

  - name: it is unhealthy while its pods are pending, though its Job is active
    object: {status: &pending {restarts: 0, replicatedJobsStatus: [{name: workers, active: 1, ready: 0}]}}
    expect: {healthy: false}
  - name: it is healthy once they run
    object: {status: &running {restarts: 0, replicatedJobsStatus: [{name: workers, active: 1, ready: 1}]}}
    expect: {healthy: true}
  - name: it is held when its template suspends it
    object:
      spec: {suspend: true}
      status:
        replicatedJobsStatus: [{name: workers, ready: 0, suspended: 1}]
        conditions: [{type: Suspended, status: 'True'}]
    expect: {healthy: true}
  - name: it is healthy when it has resumed
    object: {spec: {suspend: false}, status: {<<: *running, conditions: [&resumed {type: Suspended, status: 'False'}]}}
    expect: {healthy: true}
  - name: it is unhealthy during a restart, when it has no Job
    object: {status: {restarts: 1, replicatedJobsStatus: [{name: workers, active: 0, ready: 0}]}}
    expect: {healthy: false}
  - name: it is healthy when it has completed
    object:
      status: &completed
        terminalState: Completed
        restarts: 0
        replicatedJobsStatus: [{name: workers, ready: 0, succeeded: 1, failed: 0}]
        conditions: [*resumed, {type: Completed, status: 'True'}]
    expect: {healthy: true}
  - name: it is unhealthy when it has run out of restarts
    object:
      status: &failed
        terminalState: Failed
        restarts: 1
        replicatedJobsStatus: [{name: workers, ready: 0, succeeded: 0, failed: 1}]
        conditions: [*resumed, {type: Failed, status: 'True', reason: ReachedMaxRestarts}]
    expect: {healthy: false}

  - name: the members' Jobs add up
    members: {ams: *pending, fra: *running}
    expect: {status: {replicatedJobsStatus: [{name: workers, active: 2, ready: 1}]}}
  - name: the template has not completed while a member runs
    members: {ams: *running, fra: *completed}
    expect: {status: {terminalState: null, replicatedJobsStatus: [{name: workers, ready: 1, succeeded: 1}]}}
  - name: it has failed if one member has, though the other completed
    members: {ams: *failed, fra: *completed}
    expect: {status: {terminalState: Failed, restarts: 1, replicatedJobsStatus: [{succeeded: 1, failed: 1}]}}
---
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A template for Kueue. The defaults that a member keeps are left out from here on.
object:
  apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: train, namespace: shop, generation: 1, labels: {kueue.x-k8s.io/queue-name: team}}
  spec:
    replicatedJobs: &unassigned
      - name: workers
        template:
          spec:
            template:
              spec: &pod
                containers: [{name: app}]
                nodeSelector: {arch: amd64}
                tolerations: [&gpu {key: gpu, operator: Exists}]
cases:
  - name: it stays suspended while it waits for quota, at first or after an eviction
    observed: {spec: {suspend: true}}
    expect: {retained: {spec: {suspend: true}}}
  - name: once admitted, it keeps what Kueue assigned
    observed:
      spec: &admitted
        suspend: false
        replicatedJobs:
          - name: workers
            template:
              spec:
                template:
                  metadata:
                    labels: {kueue.x-k8s.io/local-queue-name: team, kueue.x-k8s.io/podset: workers}
                    annotations: {kueue.x-k8s.io/workload: jobset-train-92439}
                  spec:
                    <<: *pod
                    nodeSelector: {arch: amd64, pool: spot}
                    tolerations: [*gpu, {key: spot, operator: Exists, effect: NoSchedule}]
    expect: {retained: {spec: *admitted}}
  - name: while it is evicted, it takes a new toleration
    object:
      spec:
        replicatedJobs:
          - name: workers
            template: {spec: {template: {spec: {<<: *pod, tolerations: [*gpu, {key: big, operator: Exists}]}}}}
    observed: {spec: {suspend: true, replicatedJobs: *unassigned}}
    expect: {retained: {spec: {suspend: true}}}
  - name: it is healthy once it is admitted and runs
    object: {spec: *admitted, status: {replicatedJobsStatus: [{name: workers, active: 1, ready: 1}]}}
    expect: {healthy: true}
  - name: and when it has completed
    object: {spec: *admitted, status: {terminalState: Completed, conditions: [{type: Completed, status: 'True'}]}}
    expect: {healthy: true}
