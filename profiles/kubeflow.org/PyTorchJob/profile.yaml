apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: PyTorchJob, versions: [v1]}

components:
  - each: spec.pytorchReplicaSpecs.*
    name: {expr: key.lowerAscii()}
    replicas: {path: item.replicas, default: 1}
    podTemplate: item.template

# With metrics, the operator makes an autoscaler that writes the workers' count.
retain: [{path: spec.pytorchReplicaSpecs.Worker.replicas, when: has(spec.elasticPolicy.metrics)}]

status:
  count: replicaStatuses.*.{active,succeeded,failed}
  earliest: startTime
  latest: lastReconcileTime
  completed: completionTime
  # One member in any of these states puts the whole job in it.
  badWhenTrue: [Created, Running, Restarting]
  observedGeneration: false

held: spec.runPolicy.suspend

# This follows pytorchjob_controller.go of the training operator 1.9. Created is true before any pod runs.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Running') == 'True' || status.condition('Succeeded') == 'True'
