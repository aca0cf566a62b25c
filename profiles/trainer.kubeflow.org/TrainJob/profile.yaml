apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: trainer.kubeflow.org, kind: TrainJob, versions: [v1alpha1]}

# This follows core/trainingruntime.go and plugins/jobset of Kubeflow Trainer 2.3. Its runtimePatches are
# podTemplateOverrides in 2.1 and podSpecOverrides in 2.0, under the same API version.
# What the job leaves unset comes from its runtime, which the request does not hold.
components:
  - name: node
    replicas: {path: spec.trainer.numNodes, default: 1}
    resources: {path: spec.trainer.resourcesPerNode}
    podSpec: {expr: "overlaid(variables.overrides + variables.patches, ['name'])"}

# What is laid over the pods of the job named node, in order. It says where they may run.
variables:
  - name: overrides
    expression: >-
      (spec.?podSpecOverrides.orValue([]) + spec.?podTemplateOverrides.orValue([]))
        .filter(o, o.?targetJobs.orValue([]).exists(job, job.name == 'node')).map(o, o.?spec.orValue(o))
  - name: patches
    expression: >-
      spec.?runtimePatches.orValue([]).map(p, p.?trainingRuntimeSpec.?template.?spec.?replicatedJobs.orValue([]))
        .flatten().filter(job, job.name == 'node').map(job, job.?template.?spec.?template.?spec.orValue({}))

containers: [spec.trainer, "spec.initializer.{dataset,model}"]
podTemplate: spec.runtimePatches.*.trainingRuntimeSpec.template.spec.replicatedJobs.*.template.spec.template
podSpec: [spec.podTemplateOverrides.*.spec, spec.podSpecOverrides.*]
references:
  - {path: "spec.initializer.{dataset,model}.secretRef.name", kind: Secret}
  # The default kind, ClusterTrainingRuntime, is cluster-scoped.
  - path: spec.runtimeRef.name
    kind: TrainingRuntime
    apiVersion: trainer.kubeflow.org/v1alpha1
    when: item.kind == 'TrainingRuntime'

status:
  count: jobsStatus.*.{active,ready,succeeded,failed,suspended}
  same: trainerStatus
  # `kubectl get` prints the last condition as the state.
  conditionOrder: [Suspended, Complete, Failed]
  maxItems: {conditions: 8, jobsStatus: 100}
  # The schema refuses an empty status.
  required: {conditions: []}
  observedGeneration: false

# A Job of its JobSet is active while its pods are still pending, and ready once they all run.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Complete') == 'True' || status.jobsStatus.exists(jobs, jobs.?ready.orValue(0) > 0)

retain:
  # These cannot change. Older releases take an edit while the job stays suspended, which blocks no stop and no start.
  - path: spec.{runtimeRef,trainer,initializer,activeDeadlineSeconds,managedBy}
    exactly: true
    when: >-
      !spec.?suspend.orValue(false) || !observed.spec.?suspend.orValue(false) ||
      'kueue.x-k8s.io/queue-name' in metadata.labels
  # Kueue adds a patch of its own at creation only, and cannot admit the job without it.
  - spec.runtimePatches[manager=kueue.x-k8s.io/manager]
  # Kueue 0.14 to 0.16 appends to these while the job is still suspended, and its entries have no name.
  - path: spec.{podTemplateOverrides,podSpecOverrides}
    when: "'kueue.x-k8s.io/queue-name' in metadata.labels"
