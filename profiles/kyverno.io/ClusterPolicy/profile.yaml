# Follows pkg/controllers/{webhook,admissionpolicygenerator}/controller.go in Kyverno v1.19.0.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kyverno.io, kind: ClusterPolicy, versions: [v1, v2beta1]}

status:
  # The schema requires all four counts, so the map must never be left empty.
  sum: rulecount.{generate,mutate,validate,verifyimages}
  same: autogen
  observedGeneration: false
  expr:
    # Releases before v1.13 also set `ready`, and their schema requires it.
    ready: >-
      !members.exists(m, has(m.status.ready)) ? null
      : members.all(m, m.status.?ready.orValue(m.status.condition('Ready') == 'True'))
    # A member that has not generated one comes first, since its message says why.
    validatingadmissionpolicy: >-
      (members.filter(m, !m.status.?validatingadmissionpolicy.?generated.orValue(false)) + members)[0]
        .status.validatingadmissionpolicy

# Once a ValidatingAdmissionPolicy enforces the rules, Kyverno no longer sets or updates Ready.
healthy: >-
  status.?validatingadmissionpolicy.?generated.orValue(false) ||
  status.?ready.orValue(status.condition('Ready') == 'True')
