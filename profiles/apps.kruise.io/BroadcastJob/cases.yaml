apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: BroadcastJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    parallelism: 4
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}]}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {parallelism: 1}}}
  - name: a percentage counts as 1 and is not overwritten
    object: {spec: {parallelism: 50%}}
    share: 1
    expect: {replicas: 1, revised: {}}
  - name: an unset parallelism stays unset
    object: {spec: {parallelism: null}}
    share: 1
    expect: {replicas: 1, revised: {}}
  - name: it is not complete while a member runs
    members:
      ams: {phase: completed, completionTime: '2026-05-01T10:00:00Z', conditions: [{type: Complete, status: 'True'}]}
      fra: {phase: running}
    expect:
      status: {phase: running, completionTime: null, conditions: [{type: Complete, status: Unknown}]}
  - name: nor while a member is silent
    members:
      ams: &completed
        phase: completed
        succeeded: 2
        completionTime: '2026-05-01T10:00:00Z'
        conditions: [{type: Complete, status: 'True'}]
      fra: null
    expect:
      status: {phase: null, completionTime: null, conditions: [{type: Complete, status: Unknown}]}
  - name: it is complete once every member is
    members: {ams: *completed, fra: *completed}
    expect:
      status:
        phase: completed
        succeeded: 4
        completionTime: '2026-05-01T10:00:00Z'
        conditions: [{type: Complete, status: 'True'}]
  - name: one member's failure shows
    members:
      ams: {phase: running, active: 2}
      fra: {phase: failed, failed: 1, conditions: [{type: Failed, status: 'True'}]}
    expect:
      status: {phase: failed, active: 2, failed: 1, conditions: [{type: Failed, status: 'True'}]}
  - name: new pod labels reach the member, since the controller stores none of its own
    object: {spec: {template: {metadata: {labels: {tier: restricted}}}}}
    observed: {spec: {template: {metadata: {labels: {tier: open}}}}}
    expect: {retained: {}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: one that has no pod yet is unhealthy
    object: {status: {phase: running, desired: 2, active: 0, succeeded: 0, failed: 0}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {phase: running, desired: 2, active: 2}}
    expect: {healthy: true}
  - name: a completed one is healthy
    object: {status: {phase: completed, desired: 2, succeeded: 2}}
    expect: {healthy: true}
  - name: a failed pod makes it unhealthy
    object: {status: {desired: 2, active: 1, failed: 1}}
    expect: {healthy: false}
  - name: unless its policy is to continue
    object: {spec: {failurePolicy: {type: Continue}}, status: {phase: running, desired: 2, active: 1, failed: 1}}
    expect: {healthy: true}
  - name: even then some pod must run or succeed
    object: {spec: {failurePolicy: {type: Continue}}, status: {phase: completed, desired: 2, failed: 2}}
    expect: {healthy: false}
  - name: a passed deadline is unhealthy without a failed pod
    object: {status: {phase: failed, desired: 3, succeeded: 1, failed: 0}}
    expect: {healthy: false}
  - name: a pause that a failure caused is unhealthy
    object: {spec: {failurePolicy: {type: Pause}}, status: {phase: paused, desired: 2, succeeded: 1, failed: 1}}
    expect: {healthy: false}
  - name: a paused one is held, without a status
    object: {spec: {paused: true}}
    expect: {healthy: true}
  - name: and with one
    object: {spec: {paused: true}, status: {phase: paused, desired: 2, active: 0}}
    expect: {healthy: true}
  - name: a parallelism of 0 holds it
    object: {spec: {parallelism: 0}}
    expect: {healthy: true}
  - name: so does 0%
    object: {spec: {parallelism: 0%, paused: false}}
    expect: {healthy: true}
  - name: another percentage does not
    object: {spec: {parallelism: 50%}}
    expect: {healthy: false}
