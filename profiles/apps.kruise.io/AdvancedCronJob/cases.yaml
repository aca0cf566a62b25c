apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: AdvancedCronJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    template:
      broadcastJobTemplate:
        spec:
          template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: the job template's references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: so do those of a plain Job's template
    object:
      apiVersion: apps.kruise.io/v1alpha1
      spec:
        template:
          broadcastJobTemplate: null
          jobTemplate: {spec: {template: {spec: {imagePullSecrets: [{name: registry}]}}}}
    expect:
      dependencies: [v1/Secret/registry]
  - name: the Secrets with which it pulls images follow
    object:
      spec:
        template:
          broadcastJobTemplate: null
          imageListPullJobTemplate: {spec: {images: [example.org/base], pullSecrets: [mirror, registry]}}
    expect:
      dependencies: [v1/Secret/mirror, v1/Secret/registry]
  - name: before its first run it has only a type
    members: {ams: {type: BroadcastJob}, fra: null}
    expect:
      status: {type: BroadcastJob, lastScheduleTime: null, active: null, observedGeneration: null}
  - name: the latest schedule time wins
    members:
      ams: {lastScheduleTime: '2026-05-01T11:00:00Z', active: [{name: a}]}
      fra: {lastScheduleTime: '2026-05-01T10:00:00Z', active: [{name: b}]}
    expect:
      status: {lastScheduleTime: '2026-05-01T11:00:00Z', active: [{name: a}, {name: b}]}
  - name: a job that has ended is no longer listed
    object: {status: {active: [{name: a}]}}
    members: {ams: {type: BroadcastJob, lastScheduleTime: '2026-05-01T11:00:00Z'}}
    expect:
      status: {active: null}
