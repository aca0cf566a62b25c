apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: PyTorchJob, versions: [v1]}

# This follows pytorchjob_controller.go, hpa.go and util/status.go of the training operator 1.9.4.
components:
  - each: spec.pytorchReplicaSpecs.*
    name: {expr: key.lowerAscii()}
    # With metrics, the operator makes an autoscaler that writes the workers' count, within these bounds.
    replicas:
      expr: >-
        key != 'Worker' || !spec.?elasticPolicy.?metrics.hasValue() ? item.?replicas.orValue(1) : math.least(
          math.greatest(item.?replicas.orValue(1), spec.elasticPolicy.?minReplicas.or(spec.elasticPolicy.?maxReplicas)
            .orValue(0)), spec.elasticPolicy.?maxReplicas.or(spec.elasticPolicy.?minReplicas).orValue(2147483647))
    podTemplate: item.template

retain: [{path: spec.pytorchReplicaSpecs.Worker.replicas, when: has(spec.elasticPolicy.metrics)}]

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
