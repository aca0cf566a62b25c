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
        - {groupName: tpu, replicas: 2, numOfHosts: 4,
           template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: it is the head and the workers, at the largest size
    expect: {replicas: 3, requests: {cpu: '2'}}
  - name: revising is left to Karmada
    share: 1
    expect: {revised: {refusal: does not offer ReviseReplica}}
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a first start is unhealthy
    object: {status: {conditions: [{type: Ready, status: 'False'}, {type: UpgradeInProgress, status: 'False'}]}}
    expect: {healthy: false}
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: an upgrade is healthy while a pod serves
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: UpgradeInProgress, status: 'True'}]}}
    expect: {healthy: true}
  - name: an upgrade is unhealthy when no pod serves
    object: {status: {conditions: [{type: Ready, status: 'False'}, {type: UpgradeInProgress, status: 'True'}]}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {conditions: [{type: Ready, status: 'False'}, {type: Suspended, status: 'True'}]}
    expect: {healthy: true}
  - name: without conditions the service status decides
    object: {apiVersion: ray.io/v1alpha1, status: {serviceStatus: Running}}
    expect: {healthy: true}
  - name: without conditions a first start is unhealthy
    object:
      status:
        serviceStatus: WaitForServeDeploymentReady
        pendingServiceStatus: {rayClusterName: new}
        activeServiceStatus: {}
    expect: {healthy: false}
  - name: without conditions an upgrade is healthy while the active cluster serves
    object:
      status:
        serviceStatus: WaitForServeDeploymentReady
        pendingServiceStatus: {rayClusterName: new}
        activeServiceStatus: {rayClusterName: old, applicationStatuses: {shop: {status: RUNNING}}}
    expect: {healthy: true}
  - name: without conditions an upgrade is unhealthy when the active cluster has failed
    object:
      status:
        serviceStatus: WaitForServeDeploymentReady
        pendingServiceStatus: {rayClusterName: new}
        activeServiceStatus: {rayClusterName: old, applicationStatuses: {shop: {status: UNHEALTHY}}}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: what KubeRay adds to the pods follows
    object:
      spec:
        rayClusterConfig:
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
  - name: a lone group is raised to its minimum, and the autoscaler runs in the head
    object: {spec: {rayClusterConfig: {enableInTreeAutoscaling: true, workerGroupSpecs: [{minReplicas: 3}]}}}
    expect: {replicas: 4, requests: {cpu: 750m, memory: 512Mi}}
  - name: one group's minimum is not counted where Karmada would give it to another
    object: {spec: {rayClusterConfig: {workerGroupSpecs: [{replicas: 0, minReplicas: 3}, {replicas: 1}]}}}
    expect: {replicas: 2}
  - name: one member that is suspending shows
    members:
      ams: {conditions: [{type: Suspending, status: 'False'}]}
      fra: {conditions: [{type: Suspending, status: 'True'}]}
    expect:
      status: {conditions: [{type: Suspending, status: 'True', message: fra}]}
  - name: it does not run while a member is silent
    members: {ams: {serviceStatus: Running, numServeEndpoints: 2}, fra: null}
    expect: {status: {serviceStatus: null, numServeEndpoints: 2}}
