apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1, v1beta1]}

# Its Gateway is no dependency: that is shared, and has a placement of its own.
references:
  - path: &backends
      - spec.rules.*.backendRefs.*.name
      - spec.rules.*.{filters,backendRefs.*.filters}.*.{requestMirror,externalAuth}.backendRef.name
    kind: Service
    when: item.?group.orValue('') in ['', 'core'] && item.?kind.orValue('Service') == 'Service'
  - path: *backends
    kind: ServiceImport
    apiVersion: multicluster.x-k8s.io/v1alpha1
    when: item.group == 'multicluster.x-k8s.io' && item.kind == 'ServiceImport'

status:
  conditions: parents.*.conditions
  # Members may run different implementations, so controllerName is no key.
  keys: {parents: [parentRef]}
  # A former parent's entry may stay in a member, and would be shown here under the current generation. Only the
  # member's own spec tells, since an override may give it other parents.
  reflect:
    parents: >-
      status.parents.filter(parent, !has(spec.parentRefs) || has(spec.useDefaultGateways) ||
        spec.parentRefs.exists(ref, ref.name == parent.parentRef.name &&
          (!has(ref.sectionName) || ref.sectionName == parent.parentRef.?sectionName.orValue(ref.sectionName))))
  badWhenTrue: [PartiallyInvalid]
  maxItems: {parents: 32, parents.*.conditions: 8}
  required: {parents: []}
  # Its conditions carry the generation.
  observedGeneration: false

# Health follows apis/v1/shared_types.go of Gateway API v1.6.1, and internal/provider/kubernetes/status.go of Envoy
# Gateway v1.9.0, which never removes a former parent's entry. So only conditions of the current generation count.
# A parent that does not exist in the member gets no entry, and is not waited for.
healthy:
  - >-
    status.parents.exists(parent, parent.?conditions.orValue([]).exists(c, c.type == 'Accepted' && c.status == 'True' &&
      (!has(c.observedGeneration) || c.observedGeneration >= metadata.?generation.orValue(0))))
  - >-
    status.parents.all(parent, parent.?conditions.orValue([])
      .filter(c, !has(c.observedGeneration) || c.observedGeneration >= metadata.?generation.orValue(0))
      .all(c, !(c.type == 'Accepted' && c.status != 'True' || c.type == 'ResolvedRefs' && c.status == 'False')))
