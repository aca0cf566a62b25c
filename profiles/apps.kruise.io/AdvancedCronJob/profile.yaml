apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: AdvancedCronJob, versions: [v1beta1, v1alpha1]}

podTemplate: spec.template.{jobTemplate,broadcastJobTemplate}.spec.template

status:
  union: active
  latest: lastScheduleTime
  same: type
  conditions: false
  observedGeneration: false
