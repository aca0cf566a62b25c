apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: rabbitmq.com/v1beta1
  kind: RabbitmqCluster
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {replicas: 3}
cases:
  - name: a node has the operator's default size
    expect: {replicas: 3, requests: {cpu: '1', memory: 2Gi}}
  - name: an override wins, and the broker's container counts once
    object:
      spec:
        resources: {requests: {cpu: '2', memory: 4Gi}}
        tolerations: [{key: old, operator: Exists}]
        override:
          statefulSet:
            spec:
              replicas: 5
              template:
                spec:
                  tolerations: [{key: new, operator: Exists}]
                  containers:
                    - {name: rabbitmq, resources: {requests: {cpu: '3'}}}
                    - {name: logs, resources: {requests: {cpu: 100m}}}
    expect: {replicas: 5, requests: {cpu: 3100m, memory: 4Gi}, nodes: {tolerations: [{key: new, operator: Exists}]}}
  - name: an override without containers keeps the broker's
    object: {spec: {override: {statefulSet: {spec: {template: {spec: {containers: [], nodeSelector: {disk: fast}}}}}}}}
    expect: {requests: {cpu: '1', memory: 2Gi}, nodes: {nodeSelector: {disk: fast}}}
  - name: without resources it needs what its setup does
    object: {spec: {resources: {}}}
    expect: {requests: {cpu: 20m, memory: 64Mi}}
  - name: a default user from Vault adds a sidecar
    object: {spec: {secretBackend: {vault: {defaultUserPath: secret/user}}}}
    expect: {requests: {cpu: 1010m, memory: 2097664Ki}}
  - name: a stopped broker is held, and keeps its place
    object: {spec: {replicas: 0}}
    expect: {replicas: 1, healthy: true}
  - name: the Secrets that the operator generates do not follow
    expect: {dependencies: []}
  - name: those that are named do
    object:
      spec:
        tls: {secretName: tls, caSecretName: ca}
        secretBackend: {externalSecret: {name: user}}
        imagePullSecrets: [{name: pull}]
        override: {statefulSet: {spec: {template: {spec: {volumes: [{name: d, configMap: {name: definitions}}]}}}}}
    expect: {dependencies: [v1/Secret/tls, v1/Secret/ca, v1/Secret/user, v1/Secret/pull, v1/ConfigMap/definitions]}
  - name: a member keeps the image that its operator chose
    observed: {spec: &own {image: 'rabbitmq:4.1', imagePullSecrets: [{name: mirror}]}}
    expect: {retained: {spec: *own}}
  - name: the template's image wins, and Vault's goes with Vault
    object: {spec: {image: 'rabbitmq:4.2'}}
    observed: {spec: {image: 'rabbitmq:4.1', secretBackend: {vault: {defaultUserUpdaterImage: updater}}}}
    expect: {retained: {}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: and while its first pods have addresses but are not ready
    object:
      status:
        conditions: &unready [{type: AllReplicasReady, status: 'False'}, {type: ClusterAvailable, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy when every node is ready
    object: {status: {conditions: [{type: AllReplicasReady, status: 'True'}]}}
    expect: {healthy: true}
  - name: and through an update, in which its generation lags
    object: {status: {observedGeneration: 1, conditions: *unready}}
    expect: {healthy: true}
  - name: a broker that is down is unhealthy
    object: {status: {observedGeneration: 2, conditions: [{type: ClusterAvailable, status: 'False'}]}}
    expect: {healthy: false}
  - name: the pause label holds it
    object: {metadata: {labels: {rabbitmq.com/pauseReconciliation: 'true'}}}
    expect: {healthy: true}
  - name: the status has its required list before any member reports
    members: {ams: null}
    expect: {status: {conditions: [], observedGeneration: 0}}
  - name: the generation is observed when every member has finished
    members:
      ams: &up
        observedGeneration: 2
        quorumStatus: ok
        binding: {name: sample-default-user}
        conditions: [{type: AllReplicasReady, status: 'True'}]
      fra: *up
    expect: {status: {observedGeneration: 2, quorumStatus: ok, binding: {name: sample-default-user}}}
  - name: it is not ready while a member is silent
    members: {ams: *up, fra: null}
    expect:
      status:
        observedGeneration: 0
        quorumStatus: null
        conditions: [{type: AllReplicasReady, status: Unknown, reason: NotReported, message: waiting for fra}]
  - name: a member that is still updating holds the generation back, and shows
    object: {status: {observedGeneration: 1}}
    members:
      ams: *up
      fra: {observedGeneration: 1, quorumStatus: unavailable, conditions: [{type: AllReplicasReady, status: 'False'}]}
    expect:
      status:
        observedGeneration: 1
        quorumStatus: unavailable
        conditions: [{type: AllReplicasReady, status: 'False', message: fra}]
