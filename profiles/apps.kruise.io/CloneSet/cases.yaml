apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: CloneSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: its pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: counts add up, and a revision shows only where all agree
    members:
      ams: {replicas: 3, updateRevision: a}
      fra: {replicas: 1, updateRevision: b}
    expect:
      status: {replicas: 4, readyReplicas: 0, updateRevision: null}
  - name: the required counts are there before any member reports
    members: {ams: null}
    expect:
      status: {replicas: 0, availableReplicas: 0, updatedReadyReplicas: 0, observedGeneration: null}
  - name: one member's failure to scale shows
    members:
      ams: {replicas: 2, conditions: []}
      fra: {replicas: 0, conditions: [{type: FailedScale, status: 'True'}]}
    expect:
      status: {conditions: [{type: FailedScale, status: 'True'}]}
  - name: so does one member's passed deadline
    members:
      ams: {conditions: [{type: Progressing, status: 'True'}]}
      fra: {conditions: [{type: Progressing, status: 'False'}]}
    expect:
      status: {conditions: [{type: Progressing, status: 'False'}]}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every pod
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, updatedReplicas: 4, availableReplicas: 3}}
    expect: {healthy: false}
  - name: it is healthy once they serve
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, updatedReplicas: 4, availableReplicas: 4}}
    expect: {healthy: true}
  - name: a status of an older spec is unhealthy
    object: {status: {observedGeneration: 1, updatedReplicas: 4, availableReplicas: 4}}
    expect: {healthy: false}
  - name: an update may lack a fifth of its pods, rounded up
    object: {status: {updatedReplicas: 1, availableReplicas: 3}}
    expect: {healthy: true}
  - name: but no more
    object: {status: {updatedReplicas: 2, availableReplicas: 2}}
    expect: {healthy: false}
  - name: a scale-up has the same floor
    object: {spec: {replicas: 5}, status: {updatedReplicas: 5, availableReplicas: 4}}
    expect: {healthy: true}
  - name: with a surge the percentage rounds down
    object: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}, status: {availableReplicas: 3}}
    expect: {healthy: false}
  - name: its own maxUnavailable sets the floor
    object:
      spec: {updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 60%}}}
      status: {availableReplicas: 2}
    expect: {healthy: true}
  - name: v1alpha1 has the bounds one level up
    object:
      apiVersion: apps.kruise.io/v1alpha1
      spec: {updateStrategy: {maxUnavailable: 2}}
      status: {availableReplicas: 2}
    expect: {healthy: true}
  - name: some pod must serve, whatever the bounds
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 100%}}}, status: {availableReplicas: 0}}
    expect: {healthy: false}
  - name: a bound that the controller cannot read allows nothing
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: some}}}, status: {availableReplicas: 3}}
    expect: {healthy: false}
  - name: a negative bound is no error
    object: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: -1}}}, status: {availableReplicas: 3}}
    expect: {healthy: false}
  - name: pods behind the partition may stay old
    object:
      spec: {updateStrategy: {rollingUpdate: {partition: 99.5%}}}
      status: {updatedReplicas: 1, availableReplicas: 4}
    expect: {healthy: true}
  - name: a paused update is healthy while its pods serve
    object:
      spec: {updateStrategy: {rollingUpdate: {paused: true}}}
      status: {updatedReplicas: 1, availableReplicas: 4}
    expect: {healthy: true}
  - name: and not when they do not
    object:
      spec: {updateStrategy: {rollingUpdate: {paused: true}}}
      status: {updatedReplicas: 1, availableReplicas: 1}
    expect: {healthy: false}
  - name: under OnDelete no pod need be updated
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0, availableReplicas: 4}}
    expect: {healthy: true}
  - name: but all must serve
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0, availableReplicas: 3}}
    expect: {healthy: false}
  - name: a passed progress deadline is unhealthy
    object: {status: {availableReplicas: 4, conditions: [{type: Progressing, status: 'False'}]}}
    expect: {healthy: false}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: 1, replicas: 4}}
    expect: {healthy: true}
