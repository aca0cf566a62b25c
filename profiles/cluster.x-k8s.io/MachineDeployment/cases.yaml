apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template:
      spec:
        bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: boot}}
        infrastructureRef: {apiGroup: infrastructure.example.org, kind: Metal, name: rack}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {}, revised: {spec: {replicas: 1}}}
  - name: a version is never guessed
    expect: {dependencies: {refusal: Metal.infrastructure.example.org}}
  - name: the annotation gives it
    object: {metadata: {annotations: {dragoman/api-versions: Metal.infrastructure.example.org=v1}}}
    expect:
      dependencies:
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate/boot
        - infrastructure.example.org/v1/Metal/rack
  - name: v1beta1 references have their own
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      spec:
        template:
          spec:
            bootstrap: {configRef: null, dataSecretName: script}
            infrastructureRef: {apiGroup: null, apiVersion: infrastructure.example.org/v3}
    expect:
      dependencies: [infrastructure.example.org/v3/Metal/rack, v1/Secret/script]
  - name: machines boot from a stated Secret even beside a configRef, so it follows
    object:
      metadata: {annotations: {dragoman/api-versions: Metal.infrastructure.example.org=v1}}
      spec: {template: {spec: {bootstrap: {dataSecretName: script}}}}
    expect:
      dependencies:
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate/boot
        - infrastructure.example.org/v1/Metal/rack
        - v1/Secret/script
  - name: the template owns the count
    observed: {spec: {replicas: 9}}
    expect: {retained: {}}
  - name: unless the autoscaler does
    object:
      metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '2'
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '20'
      spec: {replicas: null}
    observed: {spec: {replicas: 9}}
    expect: {replicas: 2, retained: {spec: {replicas: 9}}}
  - name: a minimum without a maximum does not set the count
    object:
      metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '3'}}
      spec: {replicas: null}
    observed: {spec: {replicas: 9}}
    expect: {replicas: 1, retained: {}}
  - name: an unset count is 1
    object: {spec: {replicas: null}}
    expect: {replicas: 1}
  - name: counts add up, by version too
    members:
      ams: {replicas: 3, versions: [{version: v1.34.0, replicas: 3}]}
      fra: {replicas: 1, versions: [{version: v1.34.0, replicas: 1}], v1beta2: {upToDateReplicas: 1}}
    expect:
      status: {replicas: 4, versions: [{version: v1.34.0, replicas: 4}], v1beta2: {upToDateReplicas: 1}}
  - name: the phase is Unknown while a member is silent
    object: {status: {phase: Running}}
    members: {ams: {phase: Running}, fra: null}
    expect: {status: {phase: Unknown}}
  - name: one member's rollout is the fleet's
    members:
      ams: {phase: Running, conditions: [{type: RollingOut, status: 'False'}]}
      fra: {phase: ScalingDown, conditions: [{type: RollingOut, status: 'True'}]}
    expect: {status: {phase: ScalingDown, conditions: [{type: RollingOut, status: 'True', message: fra}]}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start is unhealthy before a machine serves, whatever the bounds
    object:
      spec: {rollout: {strategy: {rollingUpdate: {maxUnavailable: 100%}}}}
      status: {observedGeneration: 2, availableReplicas: 0}
    expect: {healthy: false}
  - name: it is healthy when all are available
    object: {status: {observedGeneration: 2, availableReplicas: 4}}
    expect: {healthy: true}
  - name: a rollout within its bounds is healthy
    object:
      spec: {rollout: {strategy: {rollingUpdate: {maxUnavailable: 25%}}}}
      status: {observedGeneration: 2, availableReplicas: 3}
    expect: {healthy: true}
  - name: v1beta1 has the bounds elsewhere
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      spec: {strategy: {rollingUpdate: {maxUnavailable: 1}}}
      status: {observedGeneration: 2, availableReplicas: 3}
    expect: {healthy: true}
  - name: below the floor it is not, whatever the phase
    object: {status: {observedGeneration: 2, availableReplicas: 3, phase: Running}}
    expect: {healthy: false}
  - name: a negative bound is no error
    object:
      spec: {rollout: {strategy: {rollingUpdate: {maxUnavailable: -1}}}}
      status: {observedGeneration: 2, availableReplicas: 3}
    expect: {healthy: false}
  - name: under OnDelete every machine must serve
    object:
      spec: {rollout: {strategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 1}}}}
      status: {observedGeneration: 2, availableReplicas: 3}
    expect: {healthy: false}
  - name: a paused rollout's machines must still serve
    object: {spec: {paused: true}, status: {observedGeneration: 2, availableReplicas: 3}}
    expect: {healthy: false}
  - name: a status of an older spec is unhealthy
    object: {status: {observedGeneration: 1, availableReplicas: 4}}
    expect: {healthy: false}
  - name: the paused annotation holds it, without a status
    object: {metadata: {annotations: {cluster.x-k8s.io/paused: ''}}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {metadata: {annotations: {cluster.x-k8s.io/paused: 'true'}}, status: {observedGeneration: 1}}
    expect: {healthy: true}
  - name: at zero it is held
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
