apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    listeners:
      - tls: {certificateRefs: [{name: site}, {name: shared, namespace: certs}, {group: example.org, kind: Vault, name: v}]}
    tls: {frontend: {default: {validation: {caCertificateRefs: [{group: '', kind: ConfigMap, name: clients}]}}}}
cases:
  - name: core references within the namespace follow
    expect:
      dependencies: [v1/Secret/site, v1/ConfigMap/clients]
  - name: a programmed one is healthy
    object: {status: {conditions: [{type: Programmed, status: 'True'}]}}
    expect: {healthy: true}
  - name: unless a listener is broken
    object: {status: {conditions: [{type: Programmed, status: 'True'}], listeners: [{conditions: [{type: ResolvedRefs, status: 'False'}]}]}}
    expect: {healthy: false}
  - name: listeners merge by name, down to their conditions
    members:
      ams: {addresses: [{value: a}], listeners: [{name: web, attachedRoutes: 1, conditions: [{type: Programmed, status: 'True'}]}]}
      fra: {addresses: [{value: b}], listeners: [{name: web, attachedRoutes: 2, conditions: [{type: Programmed, status: 'False'}]}]}
    expect:
      status:
        addresses: [{value: a}, {value: b}]
        listeners: [{name: web, attachedRoutes: 3, conditions: [{type: Programmed, status: 'False'}]}]
