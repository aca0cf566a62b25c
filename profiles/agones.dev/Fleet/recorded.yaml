# Recorded under Agones' main branch just after v1.56.0 (b19d5fe78), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A member's copy.
object:
  apiVersion: agones.dev/v1
  kind: Fleet
  metadata: {name: game, namespace: games, generation: 1, annotations: {resourcetemplate.karmada.io/generation: '1'}}
  spec: &copy
    replicas: 2
    scheduling: Packed
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template:
      metadata: {}
      spec:
        health: {}
        sdkServer: {}
        template:
          metadata: {}
          spec: {containers: [{name: app, resources: {}}], volumes: [{name: c, configMap: {name: conf}}]}
cases:
  - name: the template is counted and divided, and its ConfigMap follows
    object:
      spec: &template
        replicas: 4
        scheduling: null
        strategy: null
        template:
          metadata: null
          spec: {health: null, sdkServer: null, template: {metadata: null, spec: {containers: [{name: app}]}}}
    share: 2
    expect: {replicas: 4, revised: {spec: {replicas: 2}}, dependencies: [v1/ConfigMap/conf]}
  - name: a new label leaves the defaults and the empty values that Agones wrote, and so the generation
    object: {metadata: {labels: {team: a}}, spec: {<<: *template, replicas: 2}}
    observed: {metadata: {labels: null}, spec: *copy}
    expect: {retained: {spec: *copy}}
  - name: a FleetAutoscaler's count stays where the template has none
    object: {spec: {<<: *template, replicas: null}}
    observed: {metadata: {generation: 3}, spec: *copy}
    expect: {retained: {spec: *copy}}

  - name: it is unhealthy while its first servers start
    object: {status: &created {replicas: 2, readyReplicas: 0, allocatedReplicas: 0}}
    expect: {healthy: false}
  - name: it is healthy once they are ready
    object: {status: &ready {replicas: 2, readyReplicas: 2, allocatedReplicas: 0}}
    expect: {healthy: true}
  - name: an allocated server serves
    object: {metadata: {generation: 2}, status: &allocated {replicas: 2, readyReplicas: 1, allocatedReplicas: 1}}
    expect: {healthy: true}
  - name: an update that leaves only the allocated server keeps the floor
    object: {metadata: {generation: 5}, status: {replicas: 2, readyReplicas: 0, allocatedReplicas: 1}}
    expect: {healthy: true}
  - name: at zero it is held, and asks for nothing, so that Karmada leaves its last game running
    object:
      metadata: {generation: 6}
      spec: {replicas: 0}
      status: {replicas: 1, readyReplicas: 0, allocatedReplicas: 1}
    expect: {healthy: true, replicas: 0, requests: {}}
  - name: it is healthy when its only server is allocated
    object:
      spec: {replicas: 1}
      status: &playing
        replicas: 1
        readyReplicas: 0
        allocatedReplicas: 1
        counters: {rooms: {count: 1, capacity: 10, allocatedCount: 1, allocatedCapacity: 10}}
        lists: {players: {count: 1, capacity: 5, allocatedCount: 1, allocatedCapacity: 5}}
    expect: {healthy: true}

  - name: the members' servers add up
    members: {ams: *allocated, fra: *ready, lon: *created}
    expect: {status: {replicas: 6, readyReplicas: 3, allocatedReplicas: 1}}
  - name: so do their counters and lists
    members: {ams: *playing, fra: *playing}
    expect:
      status:
        counters: {rooms: {count: 2, capacity: 20, allocatedCount: 2, allocatedCapacity: 20}}
        lists: {players: {count: 2, capacity: 10, allocatedCount: 2, allocatedCapacity: 10}}
