apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: Notebook, versions: [v1, v1beta1, v1alpha1]}

replicas: 1
podTemplate: spec.template

status:
  count: readyReplicas
  # It shows as running only while every member runs.
  completed: containerState.running.startedAt
  union: containerState.{waiting,terminated}
  required: {readyReplicas: 0, conditions: [], containerState: {}}
  observedGeneration: false

healthy: >-
  has(status.containerState.running) ||
  status.containerState.?waiting.?reason.orValue('') == 'ContainerCreating' ||
  status.containerState.terminated.?exitCode.orValue(0) == 0 &&
    !(status.containerState.terminated.?reason.orValue('') in ['Error', 'OOMKilled', 'ContainerCannotRun'])
