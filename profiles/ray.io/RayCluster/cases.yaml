apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: ray.io/v1
  kind: RayCluster
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    headGroupSpec: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
    workerGroupSpecs:
      - {groupName: tpu, replicas: 2, numOfHosts: 4,
         template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: a replica of a group is all its hosts
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: a group that is named like the head goes by its position
    object: {spec: {workerGroupSpecs: [{groupName: ray-head, replicas: 2}]}}
    expect: {components: {ray-head: {replicas: 1, requests: {cpu: 250m}}, worker-1: 2}}
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a first start is unhealthy while its workers are not ready
    object:
      {status: {conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'False'}]}}
    expect: {healthy: false}
  - name: a first start whose workers are refused is unhealthy
    object:
      status:
        conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'},
           {type: ReplicaFailure, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy once provisioned
    object:
      {status: {conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'}]}}
    expect: {healthy: true}
  - name: a scale-up is healthy while the new workers start
    object:
      status:
        state: ready
        desiredWorkerReplicas: 8
        readyWorkerReplicas: 2
        conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'}]
    expect: {healthy: true}
  - name: a refused scale-up is healthy while it has its minimum
    object:
      status:
        state: ready
        minWorkerReplicas: 2
        readyWorkerReplicas: 2
        conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'},
           {type: ReplicaFailure, status: 'True'}]
    expect: {healthy: true}
  - name: refused workers are unhealthy below the minimum
    object:
      status:
        state: ready
        minWorkerReplicas: 2
        readyWorkerReplicas: 1
        conditions: [{type: HeadPodReady, status: 'True'}, {type: RayClusterProvisioned, status: 'True'},
           {type: ReplicaFailure, status: 'True'}]
    expect: {healthy: false}
  - name: a lost head is unhealthy, though the state stays ready
    object:
      status:
        state: ready
        conditions: [{type: HeadPodReady, status: 'False'}, {type: RayClusterProvisioned, status: 'True'}]
    expect: {healthy: false}
  - name: without conditions the state decides
    object: {apiVersion: ray.io/v1alpha1, status: {state: ready}}
    expect: {healthy: true}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {state: suspended, conditions: [{type: HeadPodReady, status: 'False'}]}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it is provisioned again
    object:
      spec: {suspend: false}
      status: {state: suspended, conditions: [{type: HeadPodReady, status: 'False'}]}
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
  - name: a group keeps its own size when the one before it is removed
    object: {spec: {enableInTreeAutoscaling: true, workerGroupSpecs: [{groupName: gpu, replicas: 0}]}}
    observed: {spec: {workerGroupSpecs: [{groupName: cpu, replicas: 200}, {groupName: gpu, replicas: 2}]}}
    expect:
      retained: {spec: {workerGroupSpecs: [{groupName: gpu, replicas: 2}]}}
  - name: what KubeRay adds to the pods follows
    object:
      spec:
        authOptions: {mode: token, secretName: token}
        headGroupSpec: {ingressOptions: {tls: [{secretName: tls}]}}
        autoscalerOptions: {envFrom: [{configMapRef: {name: tuning}}]}
        enableInTreeAutoscaling: true
        historyServerOptions: {collectorOptions: {env: [{valueFrom: {secretKeyRef: {name: bucket}}}]}}
        gcsFaultToleranceOptions:
          redisUsername: {valueFrom: {configMapKeyRef: {name: user}}}
          redisPassword: {valueFrom: {secretKeyRef: {name: login}}}
          storage: {claimName: state}
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/token, v1/Secret/tls, v1/Secret/bucket, v1/Secret/login,
                     v1/ConfigMap/tuning, v1/ConfigMap/user, v1/PersistentVolumeClaim/state]
  - name: a group stays within its bounds, and a suspended one has no pods
    object:
      spec:
        workerGroupSpecs:
          - {groupName: raised, replicas: 0, minReplicas: 2, numOfHosts: 3}
          - {groupName: capped, replicas: 7, maxReplicas: 4}
          - {groupName: resting, replicas: 7, minReplicas: 1, suspend: true}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        raised: 6
        capped: 4
        resting: 0
  - name: the autoscaler runs in the head
    object:
      spec:
        enableInTreeAutoscaling: true
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 750m, memory: 512Mi}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the autoscaler's stated resources replace its defaults whole
    object:
      spec:
        enableInTreeAutoscaling: true
        autoscalerOptions: {resources: {limits: {cpu: 100m}}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 350m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: the autoscaler's options add nothing while it is off
    object:
      spec:
        autoscalerOptions: {resources: {limits: {cpu: 100m}}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 250m}}
        tpu: {replicas: 8, requests: {cpu: '2'}}
  - name: it is not ready while a member is silent
    members: {ams: {state: ready, readyWorkerReplicas: 2}, fra: null}
    expect: {status: {state: null, readyWorkerReplicas: 2}}
  - name: one suspended member shows
    members:
      ams: {state: ready, conditions: [{type: RayClusterSuspended, status: 'False'}]}
      fra: {state: suspended, conditions: [{type: RayClusterSuspended, status: 'True'}]}
    expect:
      status: {state: suspended, conditions: [{type: RayClusterSuspended, status: 'True', message: fra}]}
