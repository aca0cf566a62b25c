apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    secretName: produced
    issuerRef: {name: ca}
    keystores: {pkcs12: {passwordSecretRef: {name: password}}}
cases:
  - name: its issuer follows, and its own Secret does not
    expect:
      dependencies: [cert-manager.io/v1/Issuer/ca, v1/Secret/password]
  - name: a ClusterIssuer does not
    object: {spec: {issuerRef: {kind: ClusterIssuer}}}
    expect:
      dependencies: [v1/Secret/password]
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: Ready for an older spec does not count
    object: {status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}}
    expect: {healthy: false}
  - name: the first expiry shows
    members:
      ams: {notAfter: '2026-05-01T11:00:00Z'}
      fra: {notAfter: '2026-05-01T10:00:00Z'}
    expect:
      status: {notAfter: '2026-05-01T10:00:00Z'}
