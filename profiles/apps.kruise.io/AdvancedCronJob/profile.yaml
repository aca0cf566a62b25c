apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: AdvancedCronJob, versions: [v1beta1, v1alpha1]}

# It follows pkg/controller/advancedcronjob in Kruise v1.9.0.
podTemplate: spec.template.{jobTemplate,broadcastJobTemplate}.spec.template
# The third template, which only v1beta1 has, pulls images and runs no pods.
references:
  - {path: spec.template.imageListPullJobTemplate.spec.pullSecrets.*, kind: Secret}

status:
  union: active
  latest: lastScheduleTime
  same: type
  conditions: false
  observedGeneration: false

# It has no health. Its status names the active jobs, and says nothing of how they fare.
