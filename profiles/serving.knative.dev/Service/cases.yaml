apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: its pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: Ready for an older spec does not count
    object: {status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
