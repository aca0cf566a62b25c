apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: trainer.kubeflow.org, kind: TrainJob, versions: [v1alpha1]}

# What the job leaves unset comes from its runtime, which the request does not hold.
components:
  - name: node
    replicas: {path: spec.trainer.numNodes, default: 1}
    resources: {path: spec.trainer.resourcesPerNode}

containers: [spec.trainer, "spec.initializer.{dataset,model}"]
podTemplate: spec.runtimePatches.*.trainingRuntimeSpec.template.spec.replicatedJobs.*.template.spec.template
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
  maxItems: {conditions: 8, jobsStatus: 100}
  # The schema refuses an empty status.
  required: {conditions: []}
  observedGeneration: false

# This follows plugins/jobset/jobset.go of Kubeflow Trainer 2.3, which copies the counts of the job's JobSet.
# A Job is active while its pods are still pending, and ready once they all run.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Complete') == 'True' || status.jobsStatus.exists(jobs, jobs.?ready.orValue(0) > 0)
