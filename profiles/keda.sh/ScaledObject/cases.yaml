apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    scaleTargetRef: {name: web}
    triggers:
      - {authenticationRef: {name: queue}}
      - {authenticationRef: {name: global, kind: ClusterTriggerAuthentication}}
cases:
  - name: only namespaced authentication follows
    expect:
      dependencies: [keda.sh/v1alpha1/TriggerAuthentication/queue]
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: an idle one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False'}]}}
    expect: {healthy: true}
  - name: it is active if any member is
    members:
      ams: {conditions: [{type: Active, status: 'False'}]}
      fra: {conditions: [{type: Active, status: 'True'}]}
    expect:
      status: {conditions: [{type: Active, status: 'True'}]}
