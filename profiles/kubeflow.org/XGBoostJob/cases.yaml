apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kubeflow.org/v1
  kind: XGBoostJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    xgbReplicaSpecs:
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
        conditions: [{type: Created}, {type: Running, status: 'True'}]
  - name: it has not succeeded while a member is silent
    members: {ams: *succeeded, fra: null}
    expect: {status: {completionTime: null, conditions: [{type: Created}]}}
  - name: it prints Succeeded once every member has
    members: {ams: *succeeded, fra: *succeeded}
    expect:
      status:
        completionTime: '2026-05-01T10:00:00Z'
        conditions: [{type: Running, status: 'False'}, {type: Created}, {type: Succeeded, status: 'True'}]
  - name: it prints Failed when one member failed and a later one succeeded
    members:
      ams: &failed {conditions: [*created, *ended, {type: Failed, status: 'True'}]}
      fra: *succeeded
    expect: {status: {conditions: [{type: Running}, {type: Created}, {type: Failed, status: 'True'}]}}
  - name: it prints Failed while another member still runs
    members: {ams: *failed, fra: *running}
    expect: {status: {conditions: [{type: Created}, {type: Running}, {type: Failed, status: 'True'}]}}
  - name: it prints Restarting when one member is
    members:
      ams: {conditions: [*created, {type: Restarting, status: 'True'}]}
      fra: *running
    expect: {status: {conditions: [{type: Created}, {type: Running}, {type: Restarting, status: 'True'}]}}
  - name: it prints Suspended while it is held
    members:
      ams: {conditions: [*created, *ended, {type: Suspended, status: 'True'}]}
    expect: {status: {conditions: [{type: Running}, {type: Created}, {type: Suspended, status: 'True'}]}}
  - name: it prints Running once a member has resumed
    members:
      ams: *running
      fra: {conditions: [*created, *ended, {type: Suspended, status: 'False'}]}
    expect: {status: {conditions: [{type: Suspended}, {type: Created}, {type: Running, status: 'True'}]}}
