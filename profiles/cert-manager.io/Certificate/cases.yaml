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
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first issuance is unhealthy
    object:
      status:
        conditions:
          - {type: Ready, status: 'False', reason: DoesNotExist, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: a first issuance over a certificate from elsewhere is unhealthy
    object:
      status:
        notAfter: '2026-06-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: IncorrectIssuer, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: an issued certificate is healthy
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        conditions: [{type: Ready, status: 'True', observedGeneration: 2}]
    expect: {healthy: true}
  - name: it is healthy while it renews
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'True', observedGeneration: 2}
          - {type: Issuing, status: 'True', reason: Renewing, observedGeneration: 2}
    expect: {healthy: true}
  - name: it is healthy while it is issued again for a new spec
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: RequestChanged, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: true}
  - name: a failed issuance for a new spec is unhealthy
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        lastFailureTime: '2026-05-01T00:01:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: RequestChanged, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'False', reason: Failed, observedGeneration: 2}
    expect: {healthy: false}
  - name: its retry stays unhealthy
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        lastFailureTime: '2026-05-01T00:01:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: RequestChanged, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: it is unhealthy while its Secret is gone
    object:
      status:
        revision: 1
        conditions:
          - {type: Ready, status: 'False', reason: DoesNotExist, observedGeneration: 2,
             lastTransitionTime: '2026-05-01T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: an expired certificate is unhealthy
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: Expired, observedGeneration: 2,
             lastTransitionTime: '2026-06-02T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: a new spec does not hide the expiry
    object:
      status:
        revision: 1
        notAfter: '2026-06-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'False', reason: RequestChanged, observedGeneration: 2,
             lastTransitionTime: '2026-06-02T00:00:00Z'}
          - {type: Issuing, status: 'True', observedGeneration: 2}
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
  - name: one member's failed issuance shows
    members:
      ams: {revision: 2, conditions: [{type: Ready, status: 'True'}]}
      fra:
        revision: 1
        failedIssuanceAttempts: 2
        conditions: [{type: Ready, status: 'False'}, {type: Issuing, status: 'False', reason: Failed}]
    expect:
      status:
        revision: null
        failedIssuanceAttempts: 2
        conditions: [{type: Ready, status: 'False', message: fra}, {type: Issuing, status: 'False', reason: Failed}]
