# Follows pkg/controllers/webhook/controller.go and pkg/engine in Kyverno v1.19.0.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kyverno.io, kind: Policy, versions: [v1, v2beta1]}

# A rule fails without the data and the keys that it reads. A name with a variable is not known until a request comes.
references:
  - path:
      - spec.rules.*.{,mutate.targets.*.}context.*.configMap.name
      - spec.rules.*.{generate,mutate,validate}.foreach.*.context.*.configMap.name
    kind: ConfigMap
    when: "!value.contains('{{')"
    # A Policy may read only its own namespace, so a variable can stand for no other.
    namespace: {expr: "item.namespace.contains('{{') ? metadata.namespace : item.namespace"}
  - path: spec.rules.*.validate.cel.paramRef
    when: item.paramKind.kind == 'ConfigMap' && has(value.name)
    kind: ConfigMap
    name: {expr: value.name}
    namespace: {expr: value.?namespace.orValue(metadata.namespace)}
  - path: spec.rules.*.verifyImages.*.{,attestations.*.}attestors.*.entries.*.keys.secret.name
    kind: Secret
    when: "!value.contains('{{')"
  - path: spec.rules.*.{verifyImages.*,verifyImages.*.attestations.*,validate.manifests}.attestors.*.entries.*.keys
    kind: Secret
    when: value.publicKeys.startsWith('k8s://' + metadata.namespace + '/') && !value.publicKeys.contains('{{')
    name: {expr: "value.publicKeys.trim().split('/')[3]"}

status:
  # The schema requires all four counts, so the map must never be left empty.
  sum: rulecount.{generate,mutate,validate,verifyimages}
  same: [autogen, validatingadmissionpolicy]
  observedGeneration: false
  expr:
    # Releases before v1.13 also set `ready`, and their schema requires it.
    ready: >-
      !members.exists(m, has(m.status.ready)) ? null
      : members.all(m, m.status.?ready.orValue(m.status.condition('Ready') == 'True'))

healthy: status.?ready.orValue(status.condition('Ready') == 'True')
