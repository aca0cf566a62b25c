apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: keda.sh, kind: ScaledJob, versions: [v1alpha1]}

# KEDA decides how many Jobs run, so there is no count to divide.
podTemplate: spec.jobTargetRef.template
references:
  # A ClusterTriggerAuthentication is cluster-scoped.
  - path: spec.triggers.*.authenticationRef.name
    kind: TriggerAuthentication
    apiVersion: keda.sh/v1alpha1
    when: item.?kind.orValue('') != 'ClusterTriggerAuthentication'

status:
  worst: {triggersActivity.*.isActive: [true, false]}
  latest: lastActiveTime
  same: [Paused, triggersTypes, authenticationsTypes]
  union: externalMetricNames
  badWhenTrue: [Active, Fallback]
  observedGeneration: false
