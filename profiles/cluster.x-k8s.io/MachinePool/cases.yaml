apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachinePool
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template:
      spec:
        bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: boot}}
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
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfig/boot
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
  - name: what the member's controller wrote is kept
    observed: &written {spec: {providerIDList: [a], template: {spec: {bootstrap: {dataSecretName: boot}}}}}
    expect: {retained: *written}
  - name: it is Pending while a member is silent
    object: {status: {phase: Running, initialization: {infrastructureProvisioned: true}}}
    members: {ams: {phase: Running, initialization: {infrastructureProvisioned: true}}, fra: null}
    expect: {status: {phase: Pending, initialization: null}}
  - name: one member's failure shows although its phase is Running
    members:
      ams: {phase: Running}
      fra: {phase: Running, deprecated: &failure {v1beta1: {failureReason: InvalidConfiguration, failureMessage: gone}}}
    expect: {status: {deprecated: *failure}}
  - name: v1beta1 has the failure at the top
    object: {apiVersion: cluster.x-k8s.io/v1beta1}
    members:
      ams: {phase: ScalingUp}
      fra: {phase: Running, failureReason: CreateError, failureMessage: no quota}
      lon: null
    expect: {status: {failureReason: CreateError, failureMessage: no quota, deprecated: null}}
  - name: a failure goes with its member
    object: {status: {failureReason: CreateError}}
    members: {ams: {phase: Running}}
    expect: {status: {phase: Running, failureReason: null}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: one that is still provisioning is unhealthy
    object: {status: {phase: Provisioning}}
    expect: {healthy: false}
  - name: so is one that lacks ready nodes
    object: {status: {phase: ScalingUp, readyReplicas: 4, deprecated: {v1beta1: {readyReplicas: 2}}}}
    expect: {healthy: false}
  - name: a running pool is healthy
    object: {status: {phase: Running}}
    expect: {healthy: true}
  - name: so is one that shrinks
    object: {status: {phase: ScalingDown, readyReplicas: 5}}
    expect: {healthy: true}
  - name: under an external autoscaler it needs enough ready nodes
    object: {status: {phase: Scaling, deprecated: {v1beta1: {readyReplicas: 5}}}}
    expect: {healthy: true}
  - name: instances without a ready node do not count
    object: {status: {phase: Scaling, replicas: 4, readyReplicas: 4}}
    expect: {healthy: false}
  - name: v1beta1 counts ready nodes at the top
    object: {apiVersion: cluster.x-k8s.io/v1beta1, status: {phase: Scaling, readyReplicas: 5}}
    expect: {healthy: true}
  - name: a failed pool is unhealthy
    object: {status: {phase: Failed}}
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
