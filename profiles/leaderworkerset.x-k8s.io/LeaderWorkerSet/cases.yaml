apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    leaderWorkerTemplate:
      size: 3
      leaderTemplate: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
      workerTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: '2'}, revised: {spec: {replicas: 1}}}
  - name: both templates give dependencies
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: an available one is healthy
    object: {status: {conditions: [{type: Available, status: 'True'}]}}
    expect: {healthy: true}
  - name: so is an update within its bounds
    object: {status: {readyReplicas: 3, conditions: [{type: UpdateInProgress, status: 'True'}]}}
    expect: {healthy: true}
  - name: but not one below them
    object: {status: {readyReplicas: 2, conditions: [{type: UpdateInProgress, status: 'True'}]}}
    expect: {healthy: false}
  - name: groups add up
    members:
      ams: {readyReplicas: 2}
      fra: {readyReplicas: 1}
    expect:
      status: {readyReplicas: 3}
