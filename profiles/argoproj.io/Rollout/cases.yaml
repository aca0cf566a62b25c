apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
    strategy:
      canary:
        stableService: stable
        steps: [{analysis: {templates: [{templateName: errors}, {templateName: global, clusterScope: true}]}}]
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: Services and namespaced analysis templates follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Service/stable, argoproj.io/v1alpha1/AnalysisTemplate/errors]
  - name: a paused canary that serves is healthy
    object: {status: {observedGeneration: '2', phase: Paused, availableReplicas: 4}}
    expect: {healthy: true}
  - name: one with no pod yet is not
    object: {status: {phase: Progressing}}
    expect: {healthy: false}
  - name: nor is a degraded one
    object: {status: {phase: Degraded, availableReplicas: 4}}
    expect: {healthy: false}
  - name: nor one whose status is of an older spec
    object: {status: {observedGeneration: '1', phase: Healthy}}
    expect: {healthy: false}
  - name: the worst phase wins, with its message
    members:
      ams: {observedGeneration: '2', phase: Healthy}
      fra: {observedGeneration: '2', phase: Degraded, message: aborted}
    expect:
      status: {observedGeneration: '2', phase: Degraded, message: aborted}
