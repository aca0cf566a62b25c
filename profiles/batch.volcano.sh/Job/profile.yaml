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

# mutate_job.go fills these in at creation only, and admit_job.go refuses an update in which they differ.
retain:
  - unlessSet: default
    path: [spec.queue, spec.schedulerName, spec.maxRetry, spec.minAvailable, "spec.tasks.*.{name,maxRetry}"]
  - {path: spec.tasks.*.template.spec.dnsPolicy, unlessSet: default}
  - path: spec.plugins.svc
    unlessSet: default
    when: spec.plugins.exists(name, name in ['tensorflow', 'mpi', 'pytorch', 'ray'])
  - {path: spec.plugins.ssh, unlessSet: default, when: has(spec.plugins.mpi)}
  # It takes a 0 for unset, too.
  - {path: spec.minAvailable, when: spec.minAvailable == 0}
  - {path: spec.maxRetry, when: spec.maxRetry == 0}
  - {path: spec.tasks.*.maxRetry, when: item.maxRetry == 0}
  # A task that is scaled down below its defaulted minimum would be refused.
  - {path: spec.tasks.*.minAvailable, unlessSet: default, when: "value <= item.?replicas.orValue(0)"}
  # The member's controller names the claims that it makes.
  - {path: spec.volumes.*.volumeClaimName, unlessSet: default, key: mountPath}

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
