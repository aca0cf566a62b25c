# Recorded under Cluster API v1.13.4 (OpenShift's fork, 303d9786a5), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# A member's copy.
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    name: set
    namespace: shop
    generation: 3
    annotations: {dragoman/api-versions: DockerMachineTemplate.infrastructure.cluster.x-k8s.io=v1beta2}
  spec: &copy
    replicas: 2
    selector: {matchLabels: &labels {cluster.x-k8s.io/cluster-name: c, cluster.x-k8s.io/set-name: set}}
    template:
      metadata: {labels: *labels}
      spec:
        bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: boot}}
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: quick}
cases:
  - name: the template is counted and divided, and its machines' templates follow
    object:
      spec: &template
        replicas: 4
        selector: {matchLabels: {cluster.x-k8s.io/cluster-name: null, cluster.x-k8s.io/set-name: null}}
        template: {metadata: null}
    share: 2
    expect:
      replicas: 4
      revised: {spec: {replicas: 2}}
      dependencies:
        - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate/boot
        - infrastructure.cluster.x-k8s.io/v1beta2/DockerMachineTemplate/quick
  - name: a new share arrives, and the labels that Cluster API added to an empty selector stay
    object: {spec: {<<: *template, replicas: 2}}
    observed: {spec: {<<: *copy, replicas: 1}}
    expect: {retained: {spec: *copy}}

  - name: it is healthy once its machine is available, which outside a MachineDeployment is never up to date
    object:
      metadata: {generation: 2}
      spec: {replicas: 1}
      status:
        observedGeneration: 2
        replicas: 1
        availableReplicas: 1
        upToDateReplicas: 0
        conditions: [{type: MachinesUpToDate, status: Unknown}]
    expect: {healthy: true}
  - name: it is healthy after it has scaled up
    object:
      status: &scaled
        observedGeneration: 3
        replicas: 2
        availableReplicas: 2
        conditions: [{type: MachinesReady, status: 'True', reason: Ready}]
        deprecated: {v1beta1: {fullyLabeledReplicas: 2, readyReplicas: 2}}
    expect: {healthy: true}
  - name: it is unhealthy when its nodes go down, though its older Ready condition stays True
    object:
      status: &down
        observedGeneration: 3
        replicas: 2
        availableReplicas: 0
        conditions: [{type: MachinesReady, status: 'False', reason: NotReady}]
        deprecated: {v1beta1: {fullyLabeledReplicas: 2, readyReplicas: 0, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: false}
  - name: it is unhealthy when its machine template is gone, though MachinesReady is True for want of machines
    object:
      metadata: {generation: 1}
      spec: {replicas: 1}
      status:
        observedGeneration: 1
        replicas: 0
        availableReplicas: 0
        conditions: [{type: ScalingUp, status: 'True'}, {type: MachinesReady, status: 'True', reason: NoReplicas}]
    expect: {healthy: false}

  - name: the template shows a member whose nodes are down
    members: {ams: *scaled, fra: *down}
    expect:
      status:
        replicas: 4
        availableReplicas: 2
        conditions: [{type: MachinesReady, status: 'False', reason: NotReady}]
        deprecated: {v1beta1: {fullyLabeledReplicas: 4, readyReplicas: 2}}
