apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: tekton.dev, kind: PipelineRun, versions: [v1, v1beta1]}

# This follows pkg/reconciler/pipelinerun and pipelinerun_validation.go in Tekton Pipelines v1.15.0.
# A run counts as 1, so that a Divided placement starts it in one cluster.
replicas: 1
podSpec: spec.{taskRunTemplate.podTemplate,podTemplate}

references:
  - {as: PodSpec, path: "spec.taskRunSpecs.*.{podTemplate,taskPodTemplate}"}
  - {as: Volume, path: [spec.workspaces, "spec.pipelineSpec.{tasks,finally}.*.taskSpec.volumes"]}
  - as: Container
    path:
      - spec.{taskRunTemplate.podTemplate,podTemplate,taskRunSpecs.*.podTemplate,taskRunSpecs.*.taskPodTemplate}
      - spec.pipelineSpec.{tasks,finally}.*.taskSpec.{steps,sidecars,stepTemplate}
  - {kind: ServiceAccount, path: [spec.serviceAccountName, spec.taskRunTemplate.serviceAccountName]}
  - {kind: ServiceAccount, path: "spec.taskRunSpecs.*.{serviceAccountName,taskServiceAccountName}"}
  # A Pipeline's own Tasks do not follow it. List them in the run's annotation `dragoman/dependencies`.
  - &local
    kind: Pipeline
    apiVersion: {expr: object.apiVersion}
    path: [spec.pipelineRef.name, "spec.pipelineSpec.{tasks,finally}.*.pipelineRef.name"]
    when: "!has(item.resolver) && !has(item.bundle)"
  - <<: *local
    kind: Task
    path: spec.pipelineSpec.{tasks,finally}.*.taskRef.name
    when: "!has(item.resolver) && !has(item.bundle) && !has(item.apiVersion) && item.?kind.orValue('Task') == 'Task'"
  - <<: *local
    kind: StepAction
    apiVersion: tekton.dev/v1beta1
    path: spec.pipelineSpec.{tasks,finally}.*.taskSpec.steps.*.ref.name

retain:
  # Only `spec.status` may change, and the rest holds the defaults of the day on which the run was created.
  - path:
      - spec.{pipelineRef,pipelineSpec,params,workspaces,resources,timeouts,timeout,managedBy}
      - spec.{taskRunTemplate,taskRunSpecs,podTemplate,serviceAccountName}
    exactly: true
  - {path: spec.status, unlessSet: decision}
  # A run that has ended takes no change at all, and one that has started cannot be made pending.
  - {path: spec, exactly: true, when: "observed.status.condition('Succeeded') in ['True', 'False']"}
  - {path: spec, when: "spec.status == 'PipelineRunPending' && observed.spec.?status.orValue('') != spec.status"}

status:
  earliest: [startTime, finallyStartTime]
  completed: completionTime
  same: [results, pipelineResults]
  omit: [pipelineSpec, spanContext, taskRuns, runs]
  observedGeneration: false

# Each value of `spec.status` holds or cancels the run. A run whose task was cancelled must not start again either.
held: spec.status != ''
healthy: >-
  status.condition('Succeeded') == 'True' || status.conditions.exists(c, c.reason == 'Cancelled') ||
  status.condition('Succeeded') == 'Unknown' && size(status.childReferences) > 0
