apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: workers
  annotations:
    dragoman/api-versions: MetalMachineTemplate.infrastructure.example.org=v1
spec:
  clusterName: edge
  replicas: 6
  rollout:
    strategy:
      type: RollingUpdate
      rollingUpdate: {maxSurge: 1, maxUnavailable: 1}
  template:
    spec:
      clusterName: edge
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: workers}
      infrastructureRef: {apiGroup: infrastructure.example.org, kind: MetalMachineTemplate, name: workers}
