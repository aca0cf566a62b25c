apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: cert-manager.io, kind: Certificate, versions: [v1]}

# The Secret in spec.secretName is what it produces, and so no dependency.
references:
  # A ClusterIssuer is cluster-scoped, and another group's issuer has no known version.
  - path: spec.issuerRef.name
    kind: Issuer
    apiVersion: cert-manager.io/v1
    when: item.?kind.orValue('') in ['', 'Issuer'] && item.?group.orValue('') in ['', 'cert-manager.io']
  - {path: "spec.keystores.{jks,pkcs12}.passwordSecretRef.name", kind: Secret}

# Each member has its own certificate. The template shows the span in which all are valid.
status:
  earliest: [notAfter, renewalTime]
  latest: [notBefore, lastFailureTime]
  sum: failedIssuanceAttempts
  same: revision
  badWhenTrue: [Issuing]
  observedGeneration: false

# Health follows internal/controller/certificates/policies/policies.go of cert-manager v1.21.1.
# A renewal stays Ready. A new spec does not, although the Secret keeps the old certificate until the new one is issued.
# These reasons hide an expiry, so the old one must have been valid when Ready fell. Times in UTC compare as text.
healthy: >-
  ready ||
  has(status.revision) && status.condition('Issuing') == 'True' && !has(status.lastFailureTime) &&
  status.conditions.exists(c, c.type == 'Ready' && c.lastTransitionTime < status.notAfter &&
    c.reason in ['RequestChanged', 'SecretMismatch', 'IncorrectIssuer'])
