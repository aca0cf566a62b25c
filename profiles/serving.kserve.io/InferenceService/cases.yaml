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
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a first start is unhealthy
    object:
      status:
        components: {predictor: {latestCreatedRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}]
    expect: {healthy: false}
  - name: a first start is unhealthy while only its predictor serves
    object:
      status:
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}, {type: PredictorReady, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy when Ready, whatever its workload's generation
    object: {status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: an update is healthy while the last revision serves
    object:
      status:
        observedGeneration: 1
        address: {url: 'http://sample.shop.svc'}
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}]
    expect: {healthy: true}
  - name: a failed update is unhealthy
    object:
      status:
        address: {url: 'http://sample.shop.svc'}
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'False'}]
    expect: {healthy: false}
  - name: a Deployment below its floor is unhealthy
    object:
      status:
        deploymentMode: Standard
        address: {url: 'http://sample.shop.svc'}
        conditions: [{type: Ready, status: 'False'}]
    expect: {healthy: false}
  - name: a stopped one is healthy without a status
    object: {metadata: {annotations: {serving.kserve.io/stop: 'True'}}}
    expect: {healthy: true}
  - name: a stopped one is healthy with a status
    object:
      metadata: {annotations: {serving.kserve.io/stop: 'True'}}
      status: {conditions: [{type: Ready, status: 'False'}, {type: Stopped, status: 'True'}]}
    expect: {healthy: true}
  - name: a restarted one is unhealthy until it serves
    object:
      metadata: {annotations: {serving.kserve.io/stop: 'false'}}
      status: {conditions: [{type: Ready, status: 'False'}, {type: Stopped, status: 'True'}]}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
