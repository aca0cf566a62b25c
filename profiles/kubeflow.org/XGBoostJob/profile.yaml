apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: XGBoostJob, versions: [v1]}

# This follows xgboostjob_controller.go and util/status.go of the training operator 1.9.4.
components:
  - each: spec.xgbReplicaSpecs.*
    name: {expr: key.lowerAscii()}
    replicas: {path: item.replicas, default: 1}
    podTemplate: item.template

status:
  count: replicaStatuses.*.{active,succeeded,failed}
  earliest: startTime
  latest: lastReconcileTime
  completed: completionTime
  # One member in either state puts the whole job in it.
  badWhenTrue: [Created, Running]
  # `kubectl get` prints the last condition as the state.
  conditionOrder: [Created, Running, Restarting, Suspended, Succeeded, Failed]
  observedGeneration: false

held: spec.runPolicy.suspend

# Created is true before any pod runs.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Running') == 'True' || status.condition('Succeeded') == 'True'
