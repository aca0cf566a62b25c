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

# Health follows controllers/keda/scaledjob_controller.go of KEDA v2.20.2.
# Any value pauses it that Go does not read as false.
held: >-
  !(metadata.annotations['autoscaling.keda.sh/paused'] in ['false', 'False', 'FALSE', 'f', 'F', '0'])
