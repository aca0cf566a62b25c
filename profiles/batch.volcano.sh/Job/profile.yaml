apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: batch.volcano.sh, kind: Job, versions: [v1alpha1]}

# The pods follow job_controller_actions.go and job_controller_util.go of Volcano 1.15. Nothing defaults the replicas.
components:
  - each: spec.tasks.*
    name: {expr: "item.?name.orValue('') == '' ? 'task-' + key : item.name"}
    replicas: {path: item.replicas, default: 0}
    podSpec: {expr: "overlaid([{?'priorityClassName': spec.?priorityClassName}, item.?template.?spec], [])"}

references: [{path: spec.volumes.*.volumeClaimName, kind: PersistentVolumeClaim}]

# admit_job.go lets only the sizes and the priority class change, and mutate_job.go fills in defaults at creation only.
retain:
  - path: spec.tasks
    exactly: true
    when: >-
      size(spec.tasks) != size(value) || spec.tasks.all(task, task.?name.orValue('') != '') &&
        spec.tasks.map(task, task.?name) != value.map(task, task.?name)
  - exactly: true
    path:
      - spec.{queue,schedulerName,maxRetry,minSuccess,plugins,policies,volumes,networkTopology}
      - spec.{runningEstimate,ttlSecondsAfterFinished}
      - spec.tasks.*.{name,template,policies,topologyPolicy,maxRetry,dependsOn,partitionPolicy}
  - {path: spec.minAvailable, unlessSet: default}
  # It takes a 0 for unset, too.
  - {path: spec.minAvailable, when: spec.minAvailable == 0}
  # A task that is scaled down below its defaulted minimum would be refused.
  - {path: spec.tasks.*.minAvailable, unlessSet: default, when: "value <= item.?replicas.orValue(0)"}

status:
  count: [minAvailable, pending, running, succeeded, failed, terminating, unknown, retryCount, taskStatusCount]
  max: [version, runningDuration]
  union: controlledResources
  worst:
    state.phase:
      [Failed, Aborted, Aborting, Terminated, Terminating, Restarting, Pending, Running, Completing, Completed]
  silent: {state.phase: Pending}
  # Its conditions are a history of phases, and have no types to merge by.
  follow: {state: state.phase, conditions: state.phase}
  conditions: false
  observedGeneration: false

held: size(spec.tasks) > 0 && spec.tasks.all(task, task.?replicas.orValue(0) == 0)

# This follows pkg/controllers/job/state/running.go. A job is Running while it has its minAvailable pods, and Pending
# otherwise. If none of its own policies aborts or terminates it after a fault, then a user's command did.
healthy: >-
  status.state.phase in ['Running', 'Completing', 'Completed'] ||
  status.state.phase in ['Aborting', 'Aborted', 'Terminating', 'Terminated'] &&
  !([spec] + spec.?tasks.orValue([])).exists(owner, owner.?policies.orValue([]).exists(policy,
    policy.?action.orValue('') == (status.state.phase.startsWith('Abort') ? 'AbortJob' : 'TerminateJob')))
