apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: keda.sh, kind: ScaledObject, versions: [v1alpha1]}

# The workload that it scales is no dependency: that has a placement of its own.
references:
  # A ClusterTriggerAuthentication is cluster-scoped.
  - path: spec.triggers.*.authenticationRef.name
    kind: TriggerAuthentication
    apiVersion: keda.sh/v1alpha1
    when: item.?kind.orValue('') != 'ClusterTriggerAuthentication'

status:
  count: [originalReplicaCount, pausedReplicaCount, health.*.numberOfFailures]
  worst: {health.*.status: [Failing, Happy], triggersActivity.*.isActive: [true, false]}
  latest: lastActiveTime
  same: [scaleTargetKind, scaleTargetGVKR, hpaName, compositeScalerName, triggersTypes, authenticationsTypes]
  union: [externalMetricNames, resourceMetricNames]
  badWhenTrue: [Active, Fallback]
  observedGeneration: false
  # A sum that no member has would stay as 0, which here means a pause at no replicas.
  expr:
    pausedReplicaCount: "members.exists(m, has(m.status.pausedReplicaCount)) ? status.pausedReplicaCount : null"

# Health follows controllers/keda/scaledobject_controller.go and pkg/scaling/executor of KEDA v2.20.2.
# Any count pauses it, and so does any value of `paused` that Go does not read as false.
held: >-
  'autoscaling.keda.sh/paused-replicas' in metadata.annotations ||
  !(metadata.annotations['autoscaling.keda.sh/paused'] in ['false', 'False', 'FALSE', 'f', 'F', '0'])
# Ready stays True while a fallback stands in for failing triggers, and while the HPA gets no metrics.
healthy: ready && status.condition('Fallback') != 'True' && status.condition('HPAActive') != 'False'
