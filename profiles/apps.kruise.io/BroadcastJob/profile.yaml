apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: BroadcastJob, versions: [v1beta1, v1alpha1]}

# It follows pkg/controller/broadcastjob/broadcastjob_controller.go in Kruise v1.9.0.
# Parallelism may be unset or a percentage. Then it counts as 1, and stays as it is.
replicas:
  path: spec.parallelism
  expr: "type(spec.parallelism) == int ? spec.parallelism : 1"
  default: 1
  divisible: true
  onlyIfSet: true
podTemplate: spec.template

status:
  count: [desired, active, succeeded, failed]
  earliest: startTime
  completed: completionTime
  worst: {phase: [failed, paused, running, completed]}
  observedGeneration: false

# A failure under the Pause policy sets only the phase, so it does not count as held.
held: spec.paused || spec.parallelism in [0, '0%']
healthy:
  # A job that passes its deadline may have no failed pod.
  - status.?phase.orValue('') != 'failed'
  - status.?failed.orValue(0) == 0 || spec.failurePolicy.type == 'Continue'
  - status.?active.orValue(0) + status.?succeeded.orValue(0) > 0
