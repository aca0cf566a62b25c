apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    leaderWorkerTemplate:
      size: 3
      leaderTemplate: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
      workerTemplate: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: '2'}, revised: {spec: {replicas: 1}}}
  - name: a percentage that would round to no group of a share becomes one group
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 25%, maxSurge: 0, partition: 0}}}}
    share: 3
    expect: {revised: {spec: {replicas: 3, rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 1}}}}}
  - name: but not beside a surge, with which the update can go on
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 25%, maxSurge: 10%}}}}
    share: 2
    expect: {revised: {spec: {replicas: 2}}}
  - name: a percentage that still gives a group stays
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 50%}}}}
    share: 2
    expect: {revised: {spec: {replicas: 2}}}
  - name: a share holds back its part of a partition
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 1, partition: 2}}}}
    share: 2
    expect: {revised: {spec: {replicas: 2, rolloutStrategy: {rollingUpdateConfiguration: {partition: 1}}}}}
  - name: and never less than one group
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {partition: 1}}}}
    share: 2
    expect: {revised: {spec: {replicas: 2}}}
  - name: a partition that holds back every group does so in a share too
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {partition: 4}}}}
    share: 3
    expect: {revised: {spec: {replicas: 3, rolloutStrategy: {rollingUpdateConfiguration: {partition: 3}}}}}
  - name: both templates give dependencies
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: groups add up
    members:
      ams: {readyReplicas: 2}
      fra: {readyReplicas: 1}
    expect:
      status: {readyReplicas: 3}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every group
    object: {status: {readyReplicas: 3, conditions: [{type: Progressing, status: 'True'}]}}
    expect: {healthy: false}
  - name: an available one is healthy
    object: {status: {conditions: [{type: Available, status: 'True'}]}}
    expect: {healthy: true}
  - name: so is an update within its bounds
    object: {status: {readyReplicas: 3, conditions: [{type: UpdateInProgress, status: 'True'}]}}
    expect: {healthy: true}
  - name: but not one below them
    object: {status: {readyReplicas: 2, conditions: [{type: UpdateInProgress, status: 'True'}]}}
    expect: {healthy: false}
  - name: a scale-up has the same floor
    object:
      spec: {replicas: 5}
      status: {readyReplicas: 4, conditions: [{type: Available, status: 'False'}, {type: Progressing, status: 'True'}]}
    expect: {healthy: true}
  - name: its own maxUnavailable sets the floor
    object:
      spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 50%}}}
      status: {readyReplicas: 2, conditions: [{type: UpdateInProgress, status: 'True'}]}
    expect: {healthy: true}
  - name: a percentage rounds down
    object:
      spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 40%}}}
      status: {readyReplicas: 2, conditions: [{type: UpdateInProgress, status: 'True'}]}
    expect: {healthy: false}
  - name: a bound that is left out keeps its default
    object:
      spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxSurge: 2}}}
      status: {readyReplicas: 3, conditions: [{type: UpdateInProgress, status: 'True'}]}
    expect: {healthy: true}
  - name: a bound that is no percentage allows nothing
    object:
      spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: some}}}
      status: {readyReplicas: 3, conditions: [{type: UpdateInProgress, status: 'True'}]}
    expect: {healthy: false}
  - name: a single group must serve
    object: {spec: {replicas: 1}, status: {readyReplicas: 0, conditions: [{type: UpdateInProgress, status: 'True'}]}}
    expect: {healthy: false}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: 1, replicas: 4}}
    expect: {healthy: true}
  - name: a group of one needs only what its leader does, and keeps the workers' references
    object: {spec: {leaderWorkerTemplate: {size: 1, workerTemplate: {spec: {serviceAccountName: worker}}}}}
    expect: {requests: {cpu: 250m}, dependencies: [v1/ServiceAccount/robot, v1/ServiceAccount/worker]}
  - name: a leader without a template has the workers'
    object: {spec: {leaderWorkerTemplate: {size: 1, leaderTemplate: null}}}
    expect: {requests: {cpu: '2'}}
  - name: it is not Available while a member starts
    object: &alone {spec: {leaderWorkerTemplate: {leaderTemplate: null}}}
    members:
      ams: &available {conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'False'}]}
      fra: {conditions: [{type: Progressing, status: 'True'}]}
    expect: {status: {conditions: [{type: Available, status: Unknown}, {type: Progressing, status: 'True'}]}}
  - name: it is Available once every member is, and records what follows it
    members: {ams: *available, fra: *available}
    expect:
      status: {conditions: [{type: Available, status: 'True'}, {type: Progressing}, {type: dragoman/Dependencies}]}
  - name: one member's update shows
    object: *alone
    members:
      ams: *available
      fra: &updating
        conditions:
          - {type: Available, status: 'False'}
          - {type: Progressing, status: 'True'}
          - {type: UpdateInProgress, status: 'True'}
    expect: {status: *updating}
