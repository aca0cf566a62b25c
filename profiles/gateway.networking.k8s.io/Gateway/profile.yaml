apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: gateway.networking.k8s.io, kind: Gateway, versions: [v1, v1beta1]}

references:
  # Only the core group's version is known. Name others in the annotation dragoman/dependencies.
  - path:
      - spec.listeners.*.tls.certificateRefs.*.name
      - spec.tls.backend.clientCertificateRef.name
      - spec.tls.frontend.{default,perPort.*.tls}.validation.caCertificateRefs.*.name
      - spec.infrastructure.parametersRef.name
      # The experimental channel has these two up to v1.3.
      - spec.backendTLS.clientCertificateRef.name
      - spec.listeners.*.tls.frontendValidation.caCertificateRefs.*.name
    kind: {path: item.kind, default: Secret}
    apiVersion: v1
    when: item.?group.orValue('') in ['', 'core']

status:
  union: addresses
  count: [attachedListenerSets, listeners.*.attachedRoutes]
  conditions: [conditions, listeners.*.conditions]
  badWhenTrue: [Conflicted, Detached, OverlappingTLSConfig, InsecureFrontendValidationMode]
  maxItems: {addresses: 16, conditions: 8, listeners: 64, listeners.*.conditions: 8}
  # A listener must have its list. Without the Gateway's, the API server would put its defaults back on every write.
  required: {conditions: [], listeners.*.conditions: []}
  # Its conditions carry the generation.
  observedGeneration: false

# Health follows apis/v1/gateway_types.go of Gateway API v1.6.1, and internal/gatewayapi/status/gateway.go of Envoy
# Gateway v1.9.0, where Programmed stays True through an update while any proxy is available.
healthy:
  - status.condition('Programmed') == 'True'
  - status.condition('Accepted') != 'False' && status.condition('ResolvedRefs') != 'False'
  - >-
    status.?listeners.orValue([]).all(listener, listener.condition('Conflicted') != 'True' &&
      ['Accepted', 'Programmed', 'ResolvedRefs'].all(name, listener.condition(name) != 'False'))
