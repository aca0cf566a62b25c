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

variables:
  - {name: isSuspended, expression: "spec.?suspend.orValue(false)"}
  - {name: wasSuspended, expression: "observed.spec.?suspend.orValue(false)"}
  # Only a member with the gate ElasticJobSet takes a new size, so that must not stand in the way of stopping.
  - name: mayResize
    expression: >-
      variables.isSuspended == variables.wasSuspended && spec.replicatedJobs.all(job,
        job.template.?spec.?parallelism.orValue(1) == job.template.?spec.?completions.orValue(0))

# A member refuses the whole update if any of these differs, and some hold defaults from their creation.
retain:
  - {path: "spec.{network,successPolicy,startupPolicy,managedBy}", exactly: true}
  - {path: spec.failurePolicy, exactly: true, when: size(spec.failurePolicy) > 0 && size(value) > 0}
  - {path: spec.volumeClaimPolicies, exactly: true, when: size(spec.volumeClaimPolicies) > 0 && size(value) > 0}
  - path: spec.replicatedJobs
    exactly: true
    when: spec.replicatedJobs.map(job, job.?name) != value.map(job, job.?name)
  - {path: "spec.replicatedJobs.*.{replicas,groupName,dependsOn,template.metadata}", exactly: true}
  - path: spec.replicatedJobs.*.template.spec.*
    exactly: true
    when: key != 'template' && !(key in ['parallelism', 'completions'] && variables.mayResize)
  - path: spec.replicatedJobs.*.template.spec.template.{metadata,spec}.*
    exactly: true
    when: >-
      !(key in ['labels', 'annotations', 'nodeSelector', 'tolerations', 'schedulingGates'] &&
        (variables.isSuspended || variables.wasSuspended))

status:
  count: [restarts, restartsCountTowardsMax, "replicatedJobsStatus.*.{active,ready,succeeded,failed,suspended}"]
  worst: {terminalState: [Failed, Completed]}
  observedGeneration: false

# A Job is active while its pods are still pending, and ready once they all run.
healthy:
  - status.?terminalState.orValue('') != 'Failed' && status.condition('Failed') != 'True'
  - >-
    status.?terminalState.orValue('') == 'Completed' || status.condition('Completed') == 'True' ||
    status.replicatedJobsStatus.exists(jobs, jobs.?ready.orValue(0) > 0)
