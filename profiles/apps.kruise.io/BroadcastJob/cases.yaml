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
  - name: a failed pod makes it unhealthy
    object: {status: {desired: 2, active: 1, failed: 1}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {desired: 2, active: 2}}
    expect: {healthy: true}
  - name: it is not complete while a member runs
    members:
      ams: {phase: completed, completionTime: '2026-05-01T10:00:00Z', conditions: [{type: Complete, status: 'True'}]}
      fra: {phase: running}
    expect:
      status: {phase: running, completionTime: null, conditions: [{type: Complete, status: Unknown}]}
