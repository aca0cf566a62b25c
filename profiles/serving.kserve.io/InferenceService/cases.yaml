apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    predictor: {minReplicas: 2, serviceAccountName: robot, model: {runtime: mine, resources: {limits: {cpu: 1}}}}
    transformer: {containers: [{resources: {requests: {cpu: 250m}}, envFrom: [{secretRef: {name: key}}]}]}
cases:
  - name: each part is a component, at its minimum
    expect:
      components:
        predictor: {replicas: 2, requests: {cpu: '1'}}
        transformer: {replicas: 1, requests: {cpu: 250m}}
  - name: the runtime and the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/key, serving.kserve.io/v1alpha1/ServingRuntime/mine]
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
