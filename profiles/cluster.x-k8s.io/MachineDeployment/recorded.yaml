# Recorded under Cluster API v1.13.4 (OpenShift's fork, 303d9786a5), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A member's copy.
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    name: workers
    namespace: shop
    generation: 1
    annotations: {dragoman/api-versions: DockerMachineTemplate.infrastructure.cluster.x-k8s.io=v1beta2}
  spec: &copy
    replicas: 2
    rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
    selector: {matchLabels: &labels {cluster.x-k8s.io/cluster-name: c, cluster.x-k8s.io/deployment-name: workers}}
    template:
      metadata: {labels: *labels}
      spec:
        bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: boot}}
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: quick}
cases:
  - name: the template is counted and divided, and its machines' templates follow
    object: {spec: &template {replicas: 4, rollout: null, selector: null, template: {metadata: null}}}
    share: 2
    expect:
      replicas: 4
      revised: {spec: {replicas: 2}}
      dependencies:
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate/boot
        - infrastructure.cluster.x-k8s.io/v1beta2/DockerMachineTemplate/quick
  - name: a new share arrives, and no default is kept, since admission adds them again at each update
    object: {spec: {<<: *template, replicas: 3}}
    observed: {spec: *copy}
    expect: {retained: {}}
  - name: an autoscaled one counts as its minimum, and a member keeps the count that it has grown to
    object:
      metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '5'
      spec: {<<: *template, replicas: null}
    observed: {metadata: {generation: 2}, spec: *copy}
    expect: {replicas: 1, retained: {spec: {replicas: 2}}}

  - name: it is unhealthy before the controller has counted its machines
    object:
      status: &created
        observedGeneration: 1
        phase: ScalingUp
        conditions: [{type: Available, status: Unknown}, {type: MachinesReady, status: 'True', reason: NoReplicas}]
        deprecated: {v1beta1: {availableReplicas: 0, unavailableReplicas: 2}}
    expect: {healthy: false}
  - name: it is healthy once they are available
    object:
      status: &available
        observedGeneration: 1
        phase: Running
        replicas: 2
        availableReplicas: 2
        upToDateReplicas: 2
        conditions: [{type: Available, status: 'True'}]
        deprecated: {v1beta1: {availableReplicas: 2, unavailableReplicas: 0}}
    expect: {healthy: true}
  - name: scaling up raises the floor at once
    object:
      metadata: {generation: 2}
      spec: {replicas: 3}
      status: {observedGeneration: 2, phase: ScalingUp, replicas: 2, availableReplicas: 2}
    expect: {healthy: false}
  - name: it stays healthy while it scales down
    object:
      metadata: {generation: 3}
      status: {observedGeneration: 3, phase: ScalingDown, replicas: 3, availableReplicas: 3}
    expect: {healthy: true}
  - name: it stays healthy in a rollout, though no machine is up to date
    object:
      metadata: {generation: 4}
      status: &rolling
        observedGeneration: 4
        phase: Running
        replicas: 2
        availableReplicas: 2
        upToDateReplicas: 0
        conditions: [{type: Available, status: 'True'}, {type: RollingOut, status: 'True'}]
    expect: {healthy: true}
  - name: a rollout whose new machine never starts is healthy while the old one serves
    object:
      metadata: {generation: 2}
      spec: {replicas: 1}
      status:
        observedGeneration: 2
        phase: ScalingDown
        replicas: 2
        availableReplicas: 1
        conditions: [{type: RollingOut, status: 'True'}, {type: MachinesReady, status: 'False'}]
    expect: {healthy: true}
  - name: a paused rollout is healthy while its machines serve
    object: {metadata: {generation: 5}, spec: {paused: true}, status: {<<: *available, observedGeneration: 5}}
    expect: {healthy: true}
  - name: the paused annotation holds it, though its value is empty
    object:
      metadata: {generation: 6, annotations: {cluster.x-k8s.io/paused: ''}}
      status: {observedGeneration: 6, conditions: [{type: Paused, status: 'True'}]}
    expect: {healthy: true}
  - name: it is unhealthy when its nodes go down, though its phase is still Running
    object:
      metadata: {generation: 8}
      status: &down {observedGeneration: 8, phase: Running, replicas: 2, availableReplicas: 0, upToDateReplicas: 2}
    expect: {healthy: false}
  - name: at zero it is held
    object:
      metadata: {generation: 2}
      spec: {replicas: 0}
      status: {observedGeneration: 2, phase: Running, replicas: 0, availableReplicas: 0}
    expect: {healthy: true, replicas: 0}
  - name: deleting it raises its generation, so that its status no longer counts
    object:
      metadata: {generation: 9, deletionTimestamp: '2026-12-26T11:35:36Z'}
      status: {<<: *available, observedGeneration: 8}
    expect: {healthy: false}

  - name: a member that has no counts yet adds none, and sets the phase
    members: {ams: *available, fra: *created}
    expect:
      status:
        phase: ScalingUp
        replicas: 2
        availableReplicas: 2
        deprecated: {v1beta1: {availableReplicas: 2, unavailableReplicas: 2}}
  - name: the template shows what is down and what is out of date
    members: {ams: *down, fra: *rolling}
    expect: {status: {phase: Running, replicas: 4, availableReplicas: 2, upToDateReplicas: 2}}
