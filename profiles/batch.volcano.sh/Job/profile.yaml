apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: batch.volcano.sh, kind: Job, versions: [v1alpha1]}

components:
  - each: spec.tasks.*
    name: {expr: "item.?name.orValue('') == '' ? 'task-' + key : item.name"}
    replicas: {path: item.replicas, default: 1}
    podTemplate: item.template

references: [{path: spec.volumes.*.volumeClaimName, kind: PersistentVolumeClaim}]

# The member's controller names the claims that it makes.
retain: [{path: spec.volumes.*.volumeClaimName, unlessSet: true}]

status:
  count: [minAvailable, pending, running, succeeded, failed, terminating, unknown, retryCount, taskStatusCount]
  max: [version, runningDuration]
  union: controlledResources
  worst:
    state.phase: [Failed, Aborted, Aborting, Terminated, Terminating, Restarting, Pending, Running, Completing, Completed]
  # Its conditions are a history of phases, and have no types to merge by.
  follow: {state: state.phase, conditions: state.phase}
  conditions: false
  observedGeneration: false

# Aborted and Terminated are what a user or a policy asked for.
healthy: >-
  status.state.phase in ['Pending', 'Running', 'Restarting', 'Completing', 'Completed',
                         'Aborting', 'Aborted', 'Terminating', 'Terminated']
