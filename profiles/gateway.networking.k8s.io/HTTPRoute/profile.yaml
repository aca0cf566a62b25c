apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1, v1beta1]}

# Its Gateway is no dependency: that is shared, and has a placement of its own.
references:
  - path: &backends
      - spec.rules.*.backendRefs.*.name
      - spec.rules.*.{filters,backendRefs.*.filters}.*.requestMirror.backendRef.name
    kind: Service
    when: item.?group.orValue('') in ['', 'core'] && item.?kind.orValue('Service') == 'Service'
  - path: *backends
    kind: ServiceImport
    apiVersion: multicluster.x-k8s.io/v1alpha1
    when: item.group == 'multicluster.x-k8s.io' && item.kind == 'ServiceImport'

status:
  conditions: parents.*.conditions
  keys: {parents: [parentRef, controllerName]}
  badWhenTrue: [PartiallyInvalid]
  maxItems: {parents: 32, parents.*.conditions: 8}
  required: {parents: []}
  # Its conditions carry the generation.
  observedGeneration: false

healthy:
  - size(status.parents) > 0
  - status.parents.all(parent, parent.condition('Accepted') == 'True' && parent.condition('ResolvedRefs') != 'False')
