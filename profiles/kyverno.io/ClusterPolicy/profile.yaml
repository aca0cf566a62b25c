apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kyverno.io, kind: ClusterPolicy, versions: [v1, v2beta1]}

status:
  worst: {ready: [false, true]}
  sum: rulecount
  same: [autogen, validatingadmissionpolicy]
  observedGeneration: false

# Older releases set `ready`, and newer ones only the condition.
healthy: "has(status.ready) ? status.ready : status.condition('Ready') == 'True'"
