apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: TFJob, versions: [v1]}

components:
  - each: spec.tfReplicaSpecs.*
    name: {expr: key.lowerAscii()}
    replicas: {path: item.replicas, default: 1}
    podTemplate: item.template

status:
  count: replicaStatuses.*.{active,succeeded,failed}
  earliest: startTime
  latest: lastReconcileTime
  completed: completionTime
  # One member in any of these states puts the whole job in it.
  badWhenTrue: [Created, Running, Restarting]
  observedGeneration: false

held: spec.runPolicy.suspend

# This follows tfjob_controller.go of the training operator 1.9. Created is true before any pod runs.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Running') == 'True' || status.condition('Succeeded') == 'True'
