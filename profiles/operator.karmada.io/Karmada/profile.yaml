# Follows the defaults, the controller and the manifests under operator/pkg in Karmada at commit f8fdd02.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: operator.karmada.io, kind: Karmada, versions: [v1alpha1]}

components:
  - &part
    at:
      - spec.components.karmada{APIServer,AggregatedAPIServer,ControllerManager,Scheduler,Webhook}
      - spec.components.kubeControllerManager
    # With a host cluster of its own, the pods take nothing from the member.
    when: &here spec.?hostCluster.?secretRef.?name.orValue('') == ''
    replicas: {path: item.replicas, default: 1}
    podSpec: item
    containers: item.sidecarContainers.*
    resources: {path: item.resources, default: {}}
  - <<: *part
    name: etcd
    at: spec.components.etcd.local
    when: spec.?hostCluster.?secretRef.?name.orValue('') == '' && !has(spec.?components.?etcd.external)
  - <<: *part
    at: spec.components.karmadaMetricsAdapter
    replicas: {path: item.replicas, default: 2}
    # Empty resources leave the operator's own request in place.
    resources: &small
      expr: "item.resources.exists(field, size(item.resources[field]) > 0) ? item.resources : null"
      default: {requests: {cpu: 100m}}
  # These two are deployed only where they are named.
  - {<<: *part, at: [], each: spec.components.karmadaDescheduler}
  - {<<: *part, at: [], each: spec.components.karmadaSearch, resources: *small}

references:
  - {kind: Secret, path: spec.hostCluster.secretRef.name}
  # The operator reads the rest in the host cluster.
  - {when: *here, kind: Secret, path: spec.customCertificate.apiServerCACert.name}
  - {when: *here, as: Volume, path: spec.components.karmadaAPIServer.extraVolumes}
  - {when: *here, as: Container, path: spec.components.karmadaAPIServer.sidecarContainers}
  # This one is mounted by name, so its stated namespace is ignored.
  - {when: *here, kind: Secret, name: {path: spec.components.etcd.external.secretRef.name}}

# The operator writes its defaults into the member's spec, and any change there reruns the install.
retain:
  - unlessSet: default
    path:
      - spec.components.karmada{APIServer,AggregatedAPIServer}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.karmada{ControllerManager,Scheduler}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.karmada{Webhook,MetricsAdapter}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.{kubeControllerManager,*}.{replicas,imageRepository,imageTag,imagePullPolicy}
      - spec.components.karmadaAPIServer.{serviceSubnet,serviceType}
      - spec.hostCluster.networking.dnsDomain
  - unlessSet: default
    path: spec.components.etcd.local.{replicas,imageRepository,imageTag,imagePullPolicy,volumeData}
    when: "!has(spec.?components.?etcd.external)"
  - {path: spec.components.etcd.local.volumeData.emptyDir, when: size(spec.components.etcd.local.volumeData) == 0}

status:
  same: [secretRef, apiServerService, karmadaVersion, kubernetesVersion]
  # It is in the schema, but the operator never sets it.
  observedGeneration: false

# Each new spec reruns the install with Ready False, and `secretRef` shows that an earlier run completed.
# A retry looks the same, so a failing update fails over only once the operator's back-off outlasts the toleration.
healthy: >-
  status.condition('Ready') == 'True' ||
  has(status.secretRef) && status.conditions.exists(c, c.type == 'Ready' && c.reason == 'Progressing')
