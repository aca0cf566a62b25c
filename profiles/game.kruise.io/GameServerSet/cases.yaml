apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: game.kruise.io/v1alpha1
  kind: GameServerSet
  metadata: {name: realms, namespace: games, generation: 2}
  spec:
    replicas: 4
    gameServerTemplate:
      volumeClaimTemplates: [{metadata: {name: world}}]
      spec:
        containers: [{name: realm, resources: {requests: {cpu: 500m}}}]
        volumes:
          - {name: world, persistentVolumeClaim: {claimName: placeholder}}
          - {name: rules, configMap: {name: rules}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 500m}, revised: {spec: {replicas: 1}}}
  - name: its pods' references follow, but for a volume that a claim template replaces
    expect:
      dependencies: [v1/ConfigMap/rules]
  - name: the certificate of its Ingresses follows
    object:
      spec:
        network:
          networkType: Kubernetes-Ingress
          networkConf: [{name: Port, value: '8080'}, {name: TlsSecretName, value: realms-tls}]
    expect:
      dependencies: [v1/ConfigMap/rules, v1/Secret/realms-tls]
  - name: the IDs that a member has scaled away stay reserved
    object: {spec: {scaleStrategy: &reserving {scaleDownStrategyType: ReserveIds}}}
    observed: &reserved {spec: {reserveGameServerIds: [1, 8-12]}}
    expect: {retained: *reserved}
  - name: they stay beside the template's own, however those are written
    object: {spec: {scaleStrategy: *reserving, reserveGameServerIds: [1, 9, 10-12]}}
    observed: *reserved
    expect: {retained: *reserved}
  - name: an ID that the template newly reserves reaches the member
    object: {spec: {scaleStrategy: *reserving, reserveGameServerIds: [1, 2]}}
    observed: *reserved
    expect: {retained: {}}
  - name: so does a range of which the member has only the ends
    object: {spec: {scaleStrategy: *reserving, reserveGameServerIds: [1-8]}}
    observed: *reserved
    expect: {retained: {}}
  - name: under the default strategy the template alone reserves IDs
    observed: *reserved
    expect: {retained: {}}
  - name: the required counts are there before any member reports
    members: {ams: null}
    expect:
      status: {replicas: 0, currentReplicas: 0, readyReplicas: 0, availableReplicas: 0, updatedReplicas: 0}
  - name: counts add up
    members:
      ams: {replicas: 3, currentReplicas: 3, readyReplicas: 3, maintainingReplicas: 1, labelSelector: set=realms}
      fra: {replicas: 1, currentReplicas: 2, readyReplicas: 0, preDeleteReplicas: 1, labelSelector: set=realms}
    expect:
      status:
        replicas: 4
        currentReplicas: 5
        readyReplicas: 3
        maintainingReplicas: 1
        preDeleteReplicas: 1
        labelSelector: set=realms
  - name: the generation is observed once every member has observed it
    members:
      ams: &current {observedGeneration: 5, generation: 5, resourceTemplateGeneration: 2}
      fra: *current
    expect:
      status: {observedGeneration: 2}
  - name: and not while one is silent
    members: {ams: *current, fra: null}
    expect:
      status: {observedGeneration: null}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every server
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, replicas: 4, availableReplicas: 3}}
    expect: {healthy: false}
  - name: it is healthy once they serve, under maintenance or not
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, availableReplicas: 4, maintainingReplicas: 2}}
    expect: {healthy: true}
  - name: a status of an older spec is unhealthy
    object: {status: {observedGeneration: 1, availableReplicas: 4}}
    expect: {healthy: false}
  - name: an update may lack one server
    object: {status: {observedGeneration: 2, updatedReplicas: 1, availableReplicas: 3}}
    expect: {healthy: true}
  - name: but not two
    object: {status: {observedGeneration: 2, updatedReplicas: 2, availableReplicas: 2}}
    expect: {healthy: false}
  - name: under OnDelete every server must serve
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {availableReplicas: 3}}
    expect: {healthy: false}
  - name: its own maxUnavailable sets the floor, whatever the type says
    object:
      spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 50%}}}
      status: {availableReplicas: 2}
    expect: {healthy: true}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
