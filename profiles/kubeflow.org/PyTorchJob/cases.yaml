apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    pytorchReplicaSpecs:
      Master: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
      Worker: {replicas: 3, template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: each role is a component
    expect:
      components:
        master: {replicas: 1, requests: {cpu: 250m}}
        worker: {replicas: 3, requests: {cpu: '2'}}
  - name: the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy until its pods run
    object: {status: {conditions: [{type: Created, status: 'True'}]}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {conditions: [{type: Created, status: 'True'}, {type: Running, status: 'True'}]}}
    expect: {healthy: true}
  - name: a restarting one is unhealthy until it runs again
    object: {status: {conditions: [{type: Created, status: 'True'}, {type: Restarting, status: 'True'}]}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {runPolicy: {suspend: true}}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {runPolicy: {suspend: true}}
      status: {conditions: [{type: Running, status: 'False'}, {type: Suspended, status: 'True'}]}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object:
      spec: {runPolicy: {suspend: false}}
      status: {conditions: [{type: Running, status: 'False'}, {type: Suspended, status: 'False'}]}
    expect: {healthy: false}
  - name: a failed one is unhealthy
    object: {status: {conditions: [{type: Running, status: 'False'}, {type: Failed, status: 'True'}]}}
    expect: {healthy: false}
  - name: one that succeeded is healthy
    object: {status: {conditions: [{type: Running, status: 'False'}, {type: Succeeded, status: 'True'}]}}
    expect: {healthy: true}
  - name: it has not succeeded while a member runs
    members:
      ams: {replicaStatuses: {Worker: {succeeded: 3}}, conditions: [{type: Running, status: 'False'}, {type: Succeeded, status: 'True'}]}
      fra: {replicaStatuses: {Worker: {active: 3}}, conditions: [{type: Running, status: 'True'}]}
    expect:
      status:
        replicaStatuses: {Worker: {active: 3, succeeded: 3}}
        conditions: [{type: Running, status: 'True'}, {type: Succeeded, status: Unknown}]
  - name: an elastic job keeps the workers that its autoscaler chose
    object: {spec: {elasticPolicy: {metrics: [{type: Resource}]}}}
    observed: {spec: {pytorchReplicaSpecs: {Worker: {replicas: 60}}}}
    expect:
      retained: {spec: {pytorchReplicaSpecs: {Worker: {replicas: 60}}}}
  - name: without metrics the template decides the workers
    object: {spec: {elasticPolicy: {maxReplicas: 80}}}
    observed: {spec: {pytorchReplicaSpecs: {Worker: {replicas: 60}}}}
    expect: {retained: {}}
