apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kyverno.io, kind: Policy, versions: [v1, v2beta1]}

status:
  worst: {ready: [false, true]}
  sum: rulecount
  same: [autogen, validatingadmissionpolicy]
  observedGeneration: false

# Health follows api/kyverno/v1/policy_status.go of Kyverno v1.19.0. Releases before v1.13 also set `ready`.
healthy: "has(status.ready) ? status.ready : status.condition('Ready') == 'True'"
