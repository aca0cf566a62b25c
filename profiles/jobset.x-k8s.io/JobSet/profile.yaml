apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: jobset.x-k8s.io, kind: JobSet, versions: [v1alpha2]}

# This follows jobset_controller.go and jobset_webhook.go of JobSet 0.12.
components:
  - each: spec.replicatedJobs.*
    # Each of its Jobs runs `parallelism` pods, but no more than it has completions.
    replicas:
      expr: >-
        item.?replicas.orValue(1) * math.least(item.template.?spec.?parallelism.orValue(1),
                                               item.template.?spec.?completions.orValue(2147483647))
    podTemplate: item.template.spec.template
claimTemplates: spec.volumeClaimPolicies.*.templates

# These are defaulted only at creation and cannot change, so an update without the defaults would be refused.
retain:
  - spec.{network,successPolicy,startupPolicy}
  - {path: spec.failurePolicy, when: size(spec.failurePolicy) > 0}
  - {path: spec.volumeClaimPolicies, when: size(spec.volumeClaimPolicies) > 0}
  - {path: "spec.replicatedJobs.*.template.spec.{completionMode,template.spec.restartPolicy}", unlessSet: default}

status:
  count: [restarts, restartsCountTowardsMax, "replicatedJobsStatus.*.{active,ready,succeeded,failed,suspended}"]
  worst: {terminalState: [Failed, Completed]}
  badWhenTrue: [StartupPolicyInProgress]
  observedGeneration: false

# A Job is active while its pods are still pending, and ready once they all run.
healthy:
  - status.?terminalState.orValue('') != 'Failed' && status.condition('Failed') != 'True'
  - >-
    status.?terminalState.orValue('') == 'Completed' || status.condition('Completed') == 'True' ||
    status.replicatedJobsStatus.exists(jobs, jobs.?ready.orValue(0) > 0)
