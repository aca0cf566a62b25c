apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kubeflow.org/v2beta1
  kind: MPIJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    mpiReplicaSpecs:
      Launcher: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
      Worker: {replicas: 3, template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}}
cases:
  - name: each role is a component
    expect:
      components:
        Launcher: {replicas: 1, requests: {cpu: 250m}}
        Worker: {replicas: 3, requests: {cpu: '2'}}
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
      ams: &succeeded
        completionTime: '2026-05-01T10:00:00Z'
        replicaStatuses: {Worker: {succeeded: 3}}
        conditions:
          - &created {type: Created, status: 'True'}
          - &ended {type: Running, status: 'False'}
          - {type: Succeeded, status: 'True'}
      fra: &running {replicaStatuses: {Worker: {active: 3}}, conditions: [*created, {type: Running, status: 'True'}]}
    expect:
      status:
        completionTime: null
        replicaStatuses: {Worker: {active: 3, succeeded: 3}}
        conditions: [{type: Created}, {type: Running, status: 'True'}, {type: Succeeded, status: Unknown}]
  - name: it has succeeded once every member has
    members: {ams: *succeeded, fra: *succeeded}
    expect:
      status:
        completionTime: '2026-05-01T10:00:00Z'
        conditions: [{type: Created}, {type: Running, status: 'False'}, {type: Succeeded, status: 'True'}]
  - name: one member's failure shows
    members:
      ams: *running
      fra: {conditions: [*created, *ended, {type: Failed, status: 'True'}]}
    expect: {status: {conditions: [{type: Created}, {type: Running}, {type: Failed, status: 'True', message: fra}]}}
