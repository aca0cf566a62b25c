apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {rules: []}
cases:
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy until the webhook has its rules
    object: {status: {conditions: [{type: Ready, status: 'False', reason: Failed}]}}
    expect: {healthy: false}
  - name: it is healthy once the webhook has them
    object: {status: {conditions: [{type: Ready, status: 'True', reason: Succeeded}]}}
    expect: {healthy: true}
  - name: the old field can make it unhealthy
    object: {status: {ready: false}}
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
