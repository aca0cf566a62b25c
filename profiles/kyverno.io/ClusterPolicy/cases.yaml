apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: sample, generation: 2}
  spec: {rules: []}
cases:
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: the old field still counts
    object: {status: {ready: true}}
    expect: {healthy: true}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
