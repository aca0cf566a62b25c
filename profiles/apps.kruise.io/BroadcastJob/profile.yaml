apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: BroadcastJob, versions: [v1beta1, v1alpha1]}

# Parallelism may be unset or a percentage. Then it counts as 1, and stays as it is.
replicas:
  path: spec.parallelism
  expr: "type(spec.parallelism) == int ? spec.parallelism : 1"
  default: 1
  divisible: true
  onlyIfSet: true
podTemplate: spec.template

# The member's controller adds labels of its own.
retain: [spec.template.metadata.labels]

status:
  count: [desired, active, succeeded, failed]
  earliest: startTime
  completed: completionTime
  worst: {phase: [failed, paused, running, completed]}
  observedGeneration: false

healthy:
  - status.desired > 0 && status.?failed.orValue(0) == 0
  - status.?active.orValue(0) + status.?succeeded.orValue(0) > 0
