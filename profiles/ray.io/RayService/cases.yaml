apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: ray.io/v1
  kind: RayService
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    rayClusterConfig:
      headGroupSpec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
      workerGroupSpecs:
        - {groupName: tpu, replicas: 2, numOfHosts: 4, template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: it is the head and the workers, at the largest size
    expect: {replicas: 3, requests: {cpu: '2'}}
  - name: revising is left to Karmada
    share: 1
    expect: {revised: {refusal: does not offer ReviseReplica}}
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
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
