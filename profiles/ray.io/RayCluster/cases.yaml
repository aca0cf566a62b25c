apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: ray.io/v1
  kind: RayCluster
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    headGroupSpec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
    workerGroupSpecs:
      - {groupName: tpu, replicas: 2, numOfHosts: 4, template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: a replica of a group is all its hosts
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: it is healthy once provisioned
    object: {status: {conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'}]}}
    expect: {healthy: true}
  - name: a replica failure makes it unhealthy
    object: {status: {conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'}, {type: ReplicaFailure, status: 'True'}]}}
    expect: {healthy: false}
  - name: quantities add up
    members:
      ams: {desiredCPU: 1500m, desiredMemory: 1Gi}
      fra: {desiredCPU: '2', desiredMemory: 512Mi}
    expect:
      status: {desiredCPU: 3500m, desiredMemory: 1536Mi}
  - name: an autoscaled group keeps its size
    object: {spec: {enableInTreeAutoscaling: true, workerGroupSpecs: [{replicas: 1}]}}
    observed: {spec: {workerGroupSpecs: [{replicas: 7}]}}
    expect: {retained: {spec: {workerGroupSpecs: [{replicas: 7}]}}}
