apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: jobset.x-k8s.io, kind: JobSet, versions: [v1alpha2]}

components:
  - each: spec.replicatedJobs.*
    # Each of its Jobs runs `parallelism` pods, but no more than it has completions.
    replicas:
      expr: >-
        item.?replicas.orValue(1) * math.least(item.template.?spec.?parallelism.orValue(1),
                                               item.template.?spec.?completions.orValue(2147483647))
    podTemplate: item.template.spec.template
claimTemplates: spec.volumeClaimPolicies.*.templates

status:
  count: [restarts, restartsCountTowardsMax, "replicatedJobsStatus.*.{active,ready,succeeded,failed,suspended}"]
  worst: {terminalState: [Failed, Completed]}
  badWhenTrue: [StartupPolicyInProgress]
  observedGeneration: false

# This follows jobset_controller.go of JobSet 0.12. A Job is active while its pods are still pending, and ready once
# they all run.
healthy:
  - status.?terminalState.orValue('') != 'Failed' && status.condition('Failed') != 'True'
  - >-
    status.?terminalState.orValue('') == 'Completed' || status.condition('Completed') == 'True' ||
    status.replicatedJobsStatus.exists(jobs, jobs.?ready.orValue(0) > 0)
