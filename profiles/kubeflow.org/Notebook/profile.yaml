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

# The user or the culler stops a notebook with this annotation, whatever its value.
held: "'kubeflow-resource-stopped' in metadata.annotations"

# This follows notebook_controller.go of Kubeflow Notebooks 1.11. The container state would not do: it stays empty
# unless the container has the notebook's name.
healthy: status.readyReplicas > 0
