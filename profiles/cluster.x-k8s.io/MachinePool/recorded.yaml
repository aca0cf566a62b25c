# Recorded under Cluster API v1.13.4 (OpenShift's fork, 303d9786a5), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A member's copy.
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachinePool
  metadata:
    name: pool
    namespace: shop
    generation: 3
    annotations: {dragoman/api-versions: DockerMachinePool.infrastructure.cluster.x-k8s.io=v1beta2}
  spec: &copy
    replicas: 2
    providerIDList: &instances ['fake:///pool-0', 'fake:///pool-1']
    template:
      spec:
        bootstrap:
          configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: pool}
          dataSecretName: pool
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachinePool, name: pool}
        deletion: {nodeDeletionTimeoutSeconds: 10}
cases:
  - name: the template is counted and divided, and its bootstrap config and infrastructure pool follow
    object:
      spec: &template
        replicas: 4
        providerIDList: null
        template: {spec: {bootstrap: {dataSecretName: null}, deletion: null}}
    share: 2
    expect:
      replicas: 4
      revised: {spec: {replicas: 2}}
      dependencies:
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfig/pool
        - infrastructure.cluster.x-k8s.io/v1beta2/DockerMachinePool/pool
  - name: a new share arrives, what the controller wrote stays, and admission is left to add its default again
    object: {spec: {<<: *template, replicas: 3}}
    observed: {spec: *copy}
    expect: {retained: {spec: {providerIDList: *instances, template: {spec: {bootstrap: {dataSecretName: pool}}}}}}

  - name: it is healthy when it is Running, though Paused is its only condition
    object:
      status: &running
        observedGeneration: 3
        phase: Running
        replicas: 2
        availableReplicas: 2
        initialization: &initialized {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
        conditions: [{type: Paused, status: 'False'}]
        deprecated: {v1beta1: {readyReplicas: 2}}
    expect: {healthy: true}
  # The status stayed just so when its nodes went down: `reconcileNodeRefs` asks only whether known nodes still exist.
  - name: it is healthy after it has scaled up
    object:
      metadata: {generation: 5}
      spec: {replicas: 3}
      status: &scaled
        <<: *running
        observedGeneration: 5
        replicas: 3
        availableReplicas: 3
        deprecated: {v1beta1: {readyReplicas: 3}}
    expect: {healthy: true}

  - name: the members' instances add up
    members: {ams: *running, fra: *scaled}
    expect:
      status:
        phase: Running
        replicas: 5
        availableReplicas: 5
        initialization: *initialized
        deprecated: {v1beta1: {readyReplicas: 5}}
