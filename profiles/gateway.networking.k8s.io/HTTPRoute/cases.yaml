apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    parentRefs: [{name: edge}]
    rules:
      - backendRefs:
          - {name: web}
          - {name: api, namespace: other}
          - {group: multicluster.x-k8s.io, kind: ServiceImport, name: far}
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
      ams:
        parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]}]
      fra:
        parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'False', observedGeneration: 2}]}]
    expect:
      status:
        parents: [{parentRef: {name: edge}, conditions: [{status: 'False', message: fra, observedGeneration: 2}]}]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy while one parent refuses it
    object:
      spec: {parentRefs: [{name: edge}, {name: inner}]}
      status:
        parents:
          - parentRef: {name: edge}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]
          - parentRef: {name: inner}
            conditions: [{type: Accepted, status: 'False', observedGeneration: 2}]
    expect: {healthy: false}
  - name: it is unhealthy while one parent is undecided
    object:
      spec: {parentRefs: [{name: edge}, {name: inner}]}
      status:
        parents:
          - parentRef: {name: edge}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]
          - parentRef: {name: inner}
            conditions: [{type: Accepted, status: Unknown, observedGeneration: 2}]
    expect: {healthy: false}
  - name: it is unhealthy while a backend is missing
    object:
      status:
        parents:
          - parentRef: {name: edge}
            conditions:
              - {type: Accepted, status: 'True', observedGeneration: 2}
              - {type: ResolvedRefs, status: 'False', reason: BackendNotFound, observedGeneration: 2}
    expect: {healthy: false}
  - name: a former parent's refusal does not count
    object:
      status:
        parents:
          - parentRef: {name: former}
            conditions: [{type: Accepted, status: 'False', observedGeneration: 1}]
          - parentRef: {name: edge}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]
    expect: {healthy: true}
  - name: a former parent's acceptance does not count
    object:
      status:
        parents:
          - parentRef: {name: former}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 1}]
          - parentRef: {name: edge}
            conditions: [{type: ResolvedRefs, status: 'True', observedGeneration: 2}]
    expect: {healthy: false}
  - name: another controller's entry without a verdict does not count
    object:
      status:
        parents:
          - parentRef: {name: edge}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]
          - parentRef: {name: edge}
            conditions: [{type: example.org/PolicyAffected, status: 'True', observedGeneration: 2}]
    expect: {healthy: true}
  - name: a parent that the member lacks is not waited for
    object:
      spec: {parentRefs: [{name: edge}, {name: elsewhere}]}
      status:
        parents:
          - parentRef: {name: edge}
            conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]
    expect: {healthy: true}
  - name: the Service that authorizes requests follows
    object: {spec: {rules: [{filters: [{externalAuth: {backendRef: {name: guard}}}]}]}}
    expect:
      dependencies: [v1/Service/guard]
  - name: different implementations speak for the same parent
    members:
      ams:
        parents:
          - {parentRef: {name: edge}, controllerName: a.org/a, conditions: &taken [{type: Accepted, status: 'True'}]}
      fra: {parents: [{parentRef: {name: edge}, controllerName: b.org/b, conditions: *taken}]}
    expect:
      status: {parents: [{controllerName: a.org/a, conditions: *taken}]}
  - name: a second controller's entry for a parent is not lost
    members:
      ams:
        parents:
          - {parentRef: {name: edge}, controllerName: a.org/a, conditions: *taken}
          - {parentRef: {name: edge}, controllerName: b.org/b, conditions: &refused [{type: Accepted, status: 'False'}]}
    expect:
      status:
        parents: [{controllerName: a.org/a, conditions: *taken}, {controllerName: b.org/b, conditions: *refused}]
  - name: a former parent or listener is not shown
    object: {spec: {parentRefs: [{name: edge, sectionName: https}]}}
    members:
      ams:
        parents:
          - {parentRef: {name: former}, conditions: *refused}
          - {parentRef: {name: edge, sectionName: http}, conditions: *refused}
          - {parentRef: {name: edge, sectionName: https}, conditions: *taken}
    expect:
      status: {parents: [{parentRef: {sectionName: https}, conditions: *taken}]}
  - name: a default Gateway is shown, although the route does not name it
    object: {spec: {useDefaultGateways: All}}
    members: {ams: {parents: [{parentRef: {name: shared}, conditions: *taken}]}}
    expect:
      status: {parents: [{parentRef: {name: shared}}]}
  - name: a member that has other parents is not waited for
    object: {spec: {parentRefs: [{name: ams}, {name: fra}]}}
    members:
      ams: {parents: [{parentRef: {name: ams}, conditions: *taken}]}
      fra: {parents: [{parentRef: {name: fra}, conditions: *refused}]}
    expect:
      status: {parents: [{conditions: *taken}, {conditions: *refused}]}
  - name: it is not Accepted while a member is silent
    members: {ams: {parents: [{parentRef: {name: edge}, conditions: *taken}]}, fra: null}
    expect:
      status: {parents: [{conditions: [{type: Accepted, status: Unknown}]}]}
  - name: it has the required list before any member reports
    members: {ams: null}
    expect:
      status: {parents: []}
