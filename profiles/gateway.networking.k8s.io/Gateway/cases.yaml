apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    listeners:
      - tls:
          certificateRefs: [{name: site}, {name: shared, namespace: certs}, {group: example.org, kind: Vault, name: v}]
    tls: {frontend: {default: {validation: {caCertificateRefs: [{group: '', kind: ConfigMap, name: clients}]}}}}
cases:
  - name: core references within the namespace follow
    expect:
      dependencies: [v1/Secret/site, v1/ConfigMap/clients]
  - name: a programmed one is healthy
    object: {status: {conditions: [{type: Programmed, status: 'True'}]}}
    expect: {healthy: true}
  - name: unless a listener is broken
    object:
      status:
        conditions: [{type: Programmed, status: 'True'}]
        listeners: [{conditions: [{type: ResolvedRefs, status: 'False'}]}]
    expect: {healthy: false}
  - name: listeners merge by name, down to their conditions
    members:
      ams:
        addresses: [{value: a}]
        listeners: [{name: web, attachedRoutes: 1, conditions: [{type: Programmed, status: 'True'}]}]
      fra:
        addresses: [{value: b}]
        listeners: [{name: web, attachedRoutes: 2, conditions: [{type: Programmed, status: 'False'}]}]
    expect:
      status:
        addresses: [{value: a}, {value: b}]
        listeners: [{name: web, attachedRoutes: 3, conditions: [{type: Programmed, status: 'False'}]}]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy until a controller takes it
    object:
      status:
        conditions:
          - {type: Accepted, status: Unknown, reason: Pending}
          - {type: Programmed, status: Unknown, reason: Pending}
    expect: {healthy: false}
  - name: it is unhealthy until it has an address
    object:
      status:
        conditions:
          - {type: Accepted, status: 'True', observedGeneration: 2}
          - {type: Programmed, status: 'False', reason: AddressNotAssigned, observedGeneration: 2}
    expect: {healthy: false}
  - name: it is healthy while an accepted update is being programmed
    object:
      status:
        conditions:
          - {type: Accepted, status: 'True', observedGeneration: 2}
          - {type: Programmed, status: 'True', observedGeneration: 1}
    expect: {healthy: true}
  - name: conditions for an older spec do not count
    object:
      status:
        conditions:
          - {type: Accepted, status: 'True', observedGeneration: 1}
          - {type: Programmed, status: 'True', observedGeneration: 1}
    expect: {healthy: false}
  - name: a refused update is unhealthy
    object:
      status:
        conditions:
          - {type: Accepted, status: 'False', observedGeneration: 2}
          - {type: Programmed, status: 'True', observedGeneration: 1}
    expect: {healthy: false}
  - name: it is unhealthy without its certificate for the backends
    object:
      status:
        conditions:
          - {type: Programmed, status: 'True'}
          - {type: ResolvedRefs, status: 'False', reason: InvalidClientCertificateRef}
    expect: {healthy: false}
  - name: the certificates of the older experimental fields follow
    object:
      spec:
        tls: null
        backendTLS: {clientCertificateRef: {name: client}}
        listeners: [{tls: {frontendValidation: {caCertificateRefs: [{group: '', kind: ConfigMap, name: trust}]}}}]
    expect:
      dependencies: [v1/Secret/client, v1/ConfigMap/trust]
  - name: a listener without conditions keeps the list that the schema requires
    members:
      ams: {listeners: [{name: web, attachedRoutes: 0, conditions: []}]}
    expect:
      status: {listeners: [{name: web, attachedRoutes: 0, conditions: []}]}
  - name: a listener that is detached in one member is detached
    members:
      ams: {listeners: [{name: web, conditions: [{type: Detached, status: 'False'}]}]}
      fra: {listeners: [{name: web, conditions: [{type: Detached, status: 'True'}]}]}
    expect:
      status: {listeners: [{conditions: [{type: Detached, status: 'True'}]}]}
  - name: it is not Programmed while a member is silent
    members: {ams: {conditions: [{type: Programmed, status: 'True'}]}, fra: null}
    expect: {status: {conditions: [{type: Programmed, status: Unknown}]}}
