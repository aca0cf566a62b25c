apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: agones.dev/v1
  kind: Fleet
  metadata: {name: arenas, namespace: games, generation: 2}
  spec:
    replicas: 8
    template:
      spec:
        template:
          spec:
            nodeSelector: {pool: games}
            containers: [{name: arena, resources: {requests: {cpu: 500m}}, envFrom: [{secretRef: {name: licence}}]}]
cases:
  - name: it is counted with the SDK's sidecar, and divided
    share: 3
    expect:
      replicas: 8
      requests: {cpu: 530m}
      nodes: {nodeSelector: {pool: games}}
      revised: {spec: {replicas: 3}}
  - name: the sidecar runs beside the init containers too
    object:
      spec: {template: {spec: {template: {spec: {initContainers: [{name: maps, resources: {requests: {cpu: 1}}}]}}}}}
    expect: {requests: {cpu: 1030m}}
  - name: its pods' references follow
    expect:
      dependencies: [v1/Secret/licence]
  - name: at zero it needs nothing and keeps its references, so that running games can finish
    object: {spec: {replicas: 0}}
    expect: &idle {replicas: 0, requests: {}, nodes: {}, dependencies: [v1/Secret/licence], healthy: true}
  - name: an unset count is zero
    object: {spec: {replicas: null}}
    expect: *idle
  - name: an autoscaler's count stays where the template has none
    object: {spec: {replicas: null}}
    observed: {spec: {replicas: 20}}
    expect: {retained: {spec: {replicas: 20}}}
  - name: the defaults of its creation stay, since an update without a strategy is refused
    observed: &defaulted
      spec: {scheduling: Packed, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}
    expect: {retained: *defaulted}
  - name: a strategy that is stated in part keeps the rest
    object: {spec: {scheduling: Distributed, strategy: {rollingUpdate: {maxSurge: 1}}}}
    observed: *defaulted
    expect: {retained: {spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 25%}}}}}
  - name: another strategy takes none of the old one's defaults, and a scheduling that was no default goes
    object: {spec: {strategy: {type: Recreate}}}
    observed: {spec: {scheduling: Distributed, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}}}
    expect: {retained: {}}
  - name: a stated count wins
    observed: {spec: {replicas: 20}}
    expect: {retained: {}}
  - name: unless the template has the label retain-replicas
    object: {metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}}
    observed: {spec: {replicas: 20}}
    expect: {retained: {spec: {replicas: 20}}}
  - name: a silent member adds nothing
    members: {ams: {replicas: 5, readyReplicas: 5}, fra: null}
    expect:
      status: {replicas: 5, readyReplicas: 5, conditions: null, observedGeneration: null}
  - name: servers, players, counters and lists add up
    members:
      ams:
        replicas: 5
        allocatedReplicas: 2
        allocations: 40
        players: {count: 7, capacity: 50}
        counters: {rooms: {count: 2, capacity: 10}}
      fra:
        replicas: 3
        allocatedReplicas: 1
        allocations: 2
        players: {count: 1, capacity: 30}
        counters: {rooms: {count: 1, capacity: 6}}
        lists: {guests: {count: 1, capacity: 9}}
    expect:
      status:
        replicas: 8
        allocatedReplicas: 3
        allocations: 42
        players: {count: 8, capacity: 80}
        counters: {rooms: {count: 3, capacity: 16}}
        lists: {guests: {count: 1, capacity: 9}}
  - name: an unlimited capacity does not overflow
    members:
      ams: &unlimited {counters: {score: {capacity: 9223372036854775807}}}
      fra: *unlimited
    expect: {status: *unlimited}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every server
    object: {metadata: {generation: 1}, status: {replicas: 8, readyReplicas: 7, allocatedReplicas: 0}}
    expect: {healthy: false}
  - name: it is healthy once they are ready
    object: {metadata: {generation: 1}, status: {replicas: 8, readyReplicas: 8, allocatedReplicas: 0}}
    expect: {healthy: true}
  - name: servers that are allocated or reserved serve, although none is ready
    object: {status: {replicas: 8, readyReplicas: 0, reservedReplicas: 3, allocatedReplicas: 5}}
    expect: {healthy: true}
  - name: a fleet in use is healthy while it replaces the servers of finished games
    object: {metadata: {generation: 1}, status: {replicas: 8, readyReplicas: 2, allocatedReplicas: 4}}
    expect: {healthy: true}
  - name: an update may lack a quarter
    object: {status: {replicas: 10, readyReplicas: 6}}
    expect: {healthy: true}
  - name: but no more
    object: {status: {replicas: 10, readyReplicas: 5}}
    expect: {healthy: false}
  - name: its own maxUnavailable sets the floor
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 4}}}, status: {replicas: 8, readyReplicas: 4}}
    expect: {healthy: true}
  - name: a small fleet may lack one server, even beside a surge
    object: {spec: {replicas: 2, strategy: {rollingUpdate: {maxSurge: 25%}}}, status: {replicas: 2, readyReplicas: 1}}
    expect: {healthy: true}
  - name: servers that never become ready are unhealthy
    object: {spec: {replicas: 1}, status: {replicas: 1, readyReplicas: 0}}
    expect: {healthy: false}
