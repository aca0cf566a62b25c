apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: operator.karmada.io, kind: Karmada, versions: [v1alpha1]}

components:
  - &part
    at:
      - spec.components.karmada{APIServer,AggregatedAPIServer,ControllerManager,Scheduler,Webhook}
      - spec.components.kubeControllerManager
    # With a host cluster of its own, the pods take nothing from the member.
    when: "!has(spec.?hostCluster.?secretRef.name)"
    replicas: {path: item.replicas, default: 1}
    podSpec: item
    containers: item.sidecarContainers.*
    resources: {path: item.resources, default: {}}
  - <<: *part
    name: etcd
    at: spec.components.etcd.local
    when: "!has(spec.?hostCluster.?secretRef.name) && !has(spec.?components.?etcd.external)"
  - <<: *part
    at: spec.components.karmadaMetricsAdapter
    replicas: {path: item.replicas, default: 2}
    resources: &small {path: item.resources, default: {requests: {cpu: 100m}}}
  # These two are deployed only where they are named.
  - {<<: *part, at: [], each: spec.components.karmadaDescheduler}
  - {<<: *part, at: [], each: spec.components.karmadaSearch, resources: *small}

references:
  - {kind: Secret, path: spec.hostCluster.secretRef.name}
  # The operator reads the rest in the host cluster.
  - &hosted {kind: Secret, path: spec.customCertificate.apiServerCACert.name, when: "!has(spec.?hostCluster.?secretRef.name)"}
  # This one is mounted by name, so its stated namespace is ignored.
  - {<<: *hosted, path: spec.components.etcd.external.secretRef.name, namespace: {path: metadata.namespace}}
  - {<<: *hosted, path: spec.components.karmadaAPIServer.extraVolumes.*.secret.secretName}
  - {<<: *hosted, path: spec.components.karmadaAPIServer.extraVolumes.*.configMap.name, kind: ConfigMap}
  - {<<: *hosted, path: spec.components.karmadaAPIServer.extraVolumes.*.persistentVolumeClaim.claimName, kind: PersistentVolumeClaim}

# The operator writes its defaults into the member's spec, and any change there reruns the install.
retain:
  - unlessSet: true
    path:
      - spec.components.karmada{APIServer,AggregatedAPIServer,ControllerManager,Scheduler,Webhook,MetricsAdapter}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.{kubeControllerManager,*}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.karmadaAPIServer.{serviceSubnet,serviceType}
      - spec.hostCluster.networking.dnsDomain
  - unlessSet: true
    path: spec.components.etcd.local.{replicas,imageRepository,imageTag,imagePullPolicy,volumeData}
    when: "!has(spec.?components.?etcd.external)"

status:
  same: [secretRef, apiServerService, karmadaVersion, kubernetesVersion]
  # It is in the schema, but the operator never sets it.
  observedGeneration: false

# Health follows operator/pkg/controller/karmada/planner.go of Karmada at commit f8fdd02.
# Each new spec reruns the install with Ready False, and `secretRef` shows that an earlier run completed.
# A retry looks the same, so a failing update fails over only once the operator's back-off outlasts the toleration.
healthy: >-
  status.condition('Ready') == 'True' ||
  has(status.secretRef) && status.conditions.exists(c, c.type == 'Ready' && c.reason == 'Progressing')
