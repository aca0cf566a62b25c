apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    jobTargetRef: {template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
    triggers:
      - {authenticationRef: {name: queue}}
      - {authenticationRef: {name: global, kind: ClusterTriggerAuthentication}}
cases:
  - name: authentication and the pod's references follow
    expect:
      dependencies: [v1/ServiceAccount/robot, keda.sh/v1alpha1/TriggerAuthentication/queue]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy until its first check
    object: {status: {conditions: [{type: Ready, status: Unknown}, {type: Active, status: Unknown}]}}
    expect: {healthy: false}
  - name: an active one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when its triggers fail
    object: {status: {conditions: [{type: Ready, status: 'False', reason: TriggerError}]}}
    expect: {healthy: false}
  - name: it is unhealthy when some of them fail
    object:
      status:
        conditions: [{type: Ready, status: Unknown, reason: PartialTriggerError}, {type: Active, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy when created paused
    object: {metadata: {annotations: {autoscaling.keda.sh/paused: 'true'}}}
    expect: {healthy: true}
  - name: it is healthy when paused after a failure
    object:
      metadata: {annotations: {autoscaling.keda.sh/paused: 'true'}}
      status:
        conditions: [{type: Ready, status: 'False'}]
    expect: {healthy: true}
  - name: a value that is no boolean pauses it
    object: {metadata: {annotations: {autoscaling.keda.sh/paused: 'for the move'}}}
    expect: {healthy: true}
  - name: a false value does not, whatever the status says
    object:
      metadata: {annotations: {autoscaling.keda.sh/paused: 'False'}}
      status:
        conditions: [{type: Ready, status: 'False'}, {type: Paused, status: 'True'}]
    expect: {healthy: false}
  - name: an idle one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False'}]}}
    expect: {healthy: true}
  - name: it is active if any member is
    members:
      ams: {conditions: [{type: Active, status: 'False'}]}
      fra: {conditions: [{type: Active, status: 'True'}]}
    expect:
      status: {conditions: [{type: Active, status: 'True'}]}
  - name: one member's failure shows while another is silent
    members: {ams: null, fra: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {status: {conditions: [{type: Ready, status: 'False', message: fra}]}}
