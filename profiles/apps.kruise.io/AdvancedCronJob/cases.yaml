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
  - name: the latest schedule time wins
    members:
      ams: {lastScheduleTime: '2026-05-01T11:00:00Z', active: [{name: a}]}
      fra: {lastScheduleTime: '2026-05-01T10:00:00Z', active: [{name: b}]}
    expect:
      status: {lastScheduleTime: '2026-05-01T11:00:00Z', active: [{name: a}, {name: b}]}
