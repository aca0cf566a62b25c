apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicatedJobs:
      - name: driver
        template:
          spec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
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
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy before it has Jobs
    object: {status: {restarts: 0}}
    expect: {healthy: false}
  - name: it is unhealthy while its pods are pending
    object: {status: {replicatedJobsStatus: [{name: workers, active: 2, ready: 0}]}}
    expect: {healthy: false}
  - name: it is healthy once a Job runs
    object: {status: {replicatedJobsStatus: [{name: driver, active: 1, ready: 1}, {name: workers, ready: 0}]}}
    expect: {healthy: true}
  - name: it is unhealthy when the next step does not start
    object: {status: {replicatedJobsStatus: [{name: driver, succeeded: 1}, {name: workers, active: 2, ready: 0}]}}
    expect: {healthy: false}
  - name: a restarted one is healthy once it runs again
    object: {status: {restarts: 1, replicatedJobsStatus: [{name: workers, active: 2, ready: 2}]}}
    expect: {healthy: true}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {replicatedJobsStatus: [{name: workers, suspended: 2}], conditions: [{type: Suspended, status: 'True'}]}
    expect: {healthy: true}
  - name: a failed one is unhealthy, though a Job is still ready
    object: {status: {terminalState: Failed, replicatedJobsStatus: [{name: workers, ready: 1, failed: 1}]}}
    expect: {healthy: false}
  - name: a completed one is healthy
    object: {status: {terminalState: Completed, conditions: [{type: Completed, status: 'True'}]}}
    expect: {healthy: true}
  - name: it has not ended while a member runs
    members:
      ams: {terminalState: Completed, replicatedJobsStatus: [{name: a, succeeded: 2}]}
      fra: {replicatedJobsStatus: [{name: a, succeeded: 1}]}
    expect:
      status: {terminalState: null, replicatedJobsStatus: [{name: a, succeeded: 3}]}
  - name: one member's failure shows while another runs
    members:
      ams: {restarts: 0}
      fra: {restarts: 2, terminalState: Failed, conditions: [{type: Failed, status: 'True'}]}
    expect: {status: {restarts: 2, terminalState: Failed, conditions: [{type: Failed, status: 'True'}]}}
  - name: one member's restart shows
    members:
      ams: {restarts: 0}
      fra: {restarts: 1, conditions: [{type: RestartingJobSet, status: 'True'}]}
    expect: {status: {conditions: [{type: RestartingJobSet, status: 'True'}]}}
  - name: it has completed once every member has
    members: {ams: {terminalState: Completed}, fra: {terminalState: Completed}}
    expect: {status: {terminalState: Completed}}
  - name: a member keeps the defaults of its creation, so that it can be suspended
    object:
      spec:
        suspend: true
        replicatedJobs: [{name: a, template: {spec: {template: {spec: {}}}}}]
        failurePolicy: {rules: [{action: FailJobSet}]}
        volumeClaimPolicies: [{templates: [{metadata: {name: data}}]}]
    observed: &defaulted
      spec:
        network: {enableDNSHostnames: true, publishNotReadyAddresses: true}
        successPolicy: {operator: All}
        startupPolicy: {startupPolicyOrder: AnyOrder}
        replicatedJobs:
          - {name: a, template: {spec: {completionMode: Indexed, template: {spec: {restartPolicy: OnFailure}}}}}
        failurePolicy: {rules: [{action: FailJobSet, name: failurePolicyRule0}]}
        volumeClaimPolicies: [{templates: [{metadata: {name: data}}], retentionPolicy: {whenDeleted: Delete}}]
    expect: {retained: *defaulted}
  - name: a failure policy is no default, so it goes when the template drops it
    observed: {spec: {failurePolicy: {maxRestarts: 3}}}
    expect: {retained: {}}
---
apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: jobset.x-k8s.io/v1alpha2
  kind: JobSet
  metadata: {name: edited, namespace: shop}
  spec:
    replicatedJobs:
      - name: a
        template:
          spec:
            parallelism: 4
            completions: 4
            template: {spec: {containers: [{name: app, image: new}], nodeSelector: {zone: new}}}
cases:
  - name: a running one takes only a new size, which an elastic member accepts
    observed:
      spec:
        replicatedJobs: &running
          - name: a
            replicas: 2
            template:
              spec:
                parallelism: 2
                completions: 2
                template: {spec: &pod {containers: [{name: app, image: old}], hostname: old}}
    expect:
      retained:
        spec:
          replicatedJobs:
            - {name: a, replicas: 2, template: {spec: {parallelism: 4, completions: 4, template: {spec: *pod}}}}
  - name: one that is being suspended takes only new scheduling directives
    object: {spec: {suspend: true}}
    observed: {spec: {suspend: null, replicatedJobs: *running}}
    expect:
      retained:
        spec:
          replicatedJobs:
            - name: a
              replicas: 2
              template:
                spec: {parallelism: 2, completions: 2, template: {spec: {<<: *pod, nodeSelector: {zone: new}}}}
  - name: no job is added, removed or renamed
    observed: &others {spec: {replicatedJobs: [{name: b}, {name: a}]}}
    expect: {retained: *others}
