# Recorded under LeaderWorkerSet's main branch after v0.8.0 (OpenShift's fork, cf1eb85b) and Kueue's before v0.20
# (ff69552e79), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A member's copy.
object:
  apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: serve, namespace: shop, generation: 1}
  spec: &copy
    replicas: 2
    networkConfig: {subdomainPolicy: Shared}
    rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: {maxSurge: 0, maxUnavailable: 1, partition: 0}}
    leaderWorkerTemplate:
      size: 2
      workerTemplate:
        spec:
          containers: [{name: app, resources: {requests: {cpu: 10m}}}]
          volumes: [{name: c, configMap: {name: conf}}]
cases:
  - name: the template's groups are counted and divided, and its ConfigMap follows
    object: {spec: &template {replicas: 4, networkConfig: null, rolloutStrategy: null}}
    share: 2
    expect: {replicas: 4, requests: {cpu: 10m}, revised: {spec: {replicas: 2}}, dependencies: [v1/ConfigMap/conf]}
  - name: a new share arrives, and no default is kept, since admission adds them again at each update
    object: {spec: {<<: *template, replicas: 3}}
    observed: {spec: *copy}
    expect: {retained: {}}
  - name: nor is what Kueue adds to its pods, for the same reason
    object: {metadata: &queued {labels: {kueue.x-k8s.io/queue-name: team}}, spec: {<<: *template, replicas: 1}}
    observed:
      spec: &admitted
        <<: *copy
        replicas: 1
        leaderWorkerTemplate:
          workerTemplate:
            metadata:
              labels: {kueue.x-k8s.io/queue-name: team}
              annotations:
                kueue.x-k8s.io/pod-group-serving: 'true'
                kueue.x-k8s.io/pod-suspending-parent: leaderworkerset.x-k8s.io/leaderworkerset
    expect: {retained: {}}
  - name: at zero it is held
    object: {spec: {<<: *template, replicas: 0}}
    expect: {replicas: 0, healthy: true}

  - name: it is unhealthy while its first groups start
    object: {status: &created {replicas: 2, updatedReplicas: 2, conditions: [{type: Progressing, status: 'True'}]}}
    expect: {healthy: false}
  - name: it is healthy once they are ready, when Progressing turns False
    object:
      status: &available
        replicas: 2
        readyReplicas: 2
        updatedReplicas: 2
        conditions: [{type: Progressing, status: 'False'}, {type: Available, status: 'True'}]
    expect: {healthy: true}
  - name: so is one that Kueue has admitted
    object:
      metadata: *queued
      spec: *admitted
      status: {<<: *available, replicas: 1, readyReplicas: 1, updatedReplicas: 1}
    expect: {healthy: true}
  - name: scaling up by one group keeps the floor, though it is not Available
    object:
      metadata: {generation: 2}
      spec: {replicas: 3}
      status:
        replicas: 3
        readyReplicas: 2
        conditions: &unavailable [{type: Progressing, status: 'True'}, {type: Available, status: 'False'}]
    expect: {healthy: true}
  - name: an update keeps the floor, and so does one whose new group never starts
    object:
      metadata: {generation: 4}
      status: &updating
        replicas: 2
        readyReplicas: 1
        updatedReplicas: 1
        conditions:
          - {type: Progressing, status: 'True'}
          - {type: Available, status: 'False'}
          - {type: UpdateInProgress, status: 'True'}
    expect: {healthy: true}
  - name: it is healthy after the update
    object:
      metadata: {generation: 4}
      status:
        <<: *available
        conditions: [{type: Available, status: 'True'}, {type: UpdateInProgress, status: 'False'}]
    expect: {healthy: true}
  - name: it is unhealthy when its groups go down, and the controller drops readyReplicas
    object: {status: {replicas: 2, updatedReplicas: 2, conditions: *unavailable}}
    expect: {healthy: false}
  - name: it is unhealthy when its only group goes down, though one may be unavailable
    object: {spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, conditions: *unavailable}}
    expect: {healthy: false}

  - name: the members' groups add up
    members: {ams: *available, fra: *updating, lon: *created}
    expect: {status: {replicas: 6, readyReplicas: 3, updatedReplicas: 5}}
