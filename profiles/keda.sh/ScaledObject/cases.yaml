apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    scaleTargetRef: {name: web}
    triggers:
      - {authenticationRef: {name: queue}}
      - {authenticationRef: {name: global, kind: ClusterTriggerAuthentication}}
cases:
  - name: only namespaced authentication follows
    expect:
      dependencies: [keda.sh/v1alpha1/TriggerAuthentication/queue]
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
  - name: it is healthy when paused at a count
    object: {metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '0'}}}
    expect: {healthy: true}
  - name: a pause in one direction does not hold it
    object:
      metadata: {annotations: {autoscaling.keda.sh/paused-scale-in: 'true'}}
      status:
        conditions: [{type: Ready, status: 'False'}, {type: Paused, status: 'True'}]
    expect: {healthy: false}
  - name: it is unhealthy while it falls back
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Fallback, status: 'True'}]}}
    expect: {healthy: false}
  - name: it is unhealthy while its HPA gets no metrics
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: HPAActive, status: 'False'}]}}
    expect: {healthy: false}
  - name: it is healthy when scaled to zero
    object:
      status:
        conditions: [{type: Ready, status: 'True'}, {type: HPAActive, status: 'True', reason: ScalingDisabled}]
    expect: {healthy: true}
  - name: an idle one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False'}]}}
    expect: {healthy: true}
  - name: it is active if any member is
    members:
      ams: {conditions: [{type: Active, status: 'False'}]}
      fra: {conditions: [{type: Active, status: 'True'}]}
    expect:
      status: {conditions: [{type: Active, status: 'True'}]}
  - name: the counts of a pause add up
    members: {ams: {pausedReplicaCount: 2}, fra: {pausedReplicaCount: 2}, lon: null}
    expect: {status: {pausedReplicaCount: 4}}
  - name: the count goes when the pause ends
    object: {status: {pausedReplicaCount: 4}}
    members: {ams: {hpaName: web}, fra: null}
    expect: {status: {pausedReplicaCount: null}}
  - name: one member's failing trigger and fallback show
    members:
      ams: {health: {s0: {status: Happy, numberOfFailures: 0}}, conditions: [{type: Fallback, status: 'False'}]}
      fra: {health: {s0: {status: Failing, numberOfFailures: 4}}, conditions: [{type: Fallback, status: 'True'}]}
    expect:
      status: {health: {s0: {status: Failing, numberOfFailures: 4}}, conditions: [{type: Fallback, status: 'True'}]}
