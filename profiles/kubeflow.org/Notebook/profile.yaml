apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: Notebook, versions: [v1, v1beta1, v1alpha1]}

# This follows notebook_controller.go of Kubeflow Notebooks 1.11. A stopped notebook still counts, since at 0 Karmada
# would take it out of its cluster, and its claims with it.
replicas: 1
podTemplate: spec.template

status:
  count: readyReplicas
  # A container has one state. It is that of the first member that does not run, and running only if every member does.
  completed: containerState.running.startedAt
  expr:
    containerState: >-
      members.map(m, m.?status.?containerState.orValue({})).filter(s, has(s.waiting) || has(s.terminated))[?0]
        .orValue({?'running': status.?containerState.?running})
  required: {readyReplicas: 0, conditions: [], containerState: {}}
  observedGeneration: false

# The user or the culler stops a notebook with this annotation, whatever its value.
held: "'kubeflow-resource-stopped' in metadata.annotations"

# The container state would not do: it stays empty unless the container has the notebook's name.
healthy: status.readyReplicas > 0
