apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    parentRefs: [{name: edge}]
    rules:
      - backendRefs: [{name: web}, {name: api, namespace: other}, {group: multicluster.x-k8s.io, kind: ServiceImport, name: far}]
        filters: [{requestMirror: {backendRef: {name: shadow}}}]
cases:
  - name: backends within the namespace follow
    expect:
      dependencies: [v1/Service/web, v1/Service/shadow, multicluster.x-k8s.io/v1alpha1/ServiceImport/far]
  - name: it is healthy when every parent accepts it
    object: {status: {parents: [{conditions: [{type: Accepted, status: 'True'}]}]}}
    expect: {healthy: true}
  - name: and not before it has one
    object: {status: {parents: []}}
    expect: {healthy: false}
  - name: a parent's conditions merge, under the template's generation
    members:
      ams: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]}]}
      fra: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'False', observedGeneration: 2}]}]}
    expect:
      status: {parents: [{parentRef: {name: edge}, conditions: [{status: 'False', message: fra, observedGeneration: 2}]}]}
