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
