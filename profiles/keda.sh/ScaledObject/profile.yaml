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
