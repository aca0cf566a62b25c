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

# It has no health. Its status names the active jobs, and says nothing of how they fare
# (apis/apps/v1beta1/advancedcronjob_types.go in Kruise v1.9.0).
