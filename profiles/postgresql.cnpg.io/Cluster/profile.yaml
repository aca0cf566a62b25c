apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: postgresql.cnpg.io, kind: Cluster, versions: [v1]}

# This follows internal/controller and pkg/specs in CloudNativePG v1.30.0.
# It is never divided: each selected cluster runs a whole database with data of its own.
replicas: {path: spec.instances, default: 1}
# The spec has a container's resources and environment. Its `affinity` also holds the node selector and tolerations.
containers: spec
podSpec: {expr: "merged([spec, spec.?affinity.orValue({})])"}

references:
  # Each member generates its own passwords and certificates, except for those that are named here.
  - kind: Secret
    path:
      - spec.{superuserSecret,managed.roles.*.passwordSecret,postgresql.ldap.bindSearchAuth.bindPassword}.name
      - spec.certificates.{serverCASecret,serverTLSSecret,clientCASecret,replicationTLSSecret}
      - spec.bootstrap.{initdb.secret,recovery.secret,pg_basebackup.secret,recovery.backup.endpointCA}.name
      - spec.bootstrap.initdb.postInit{SQL,TemplateSQL,ApplicationSQL}Refs.secretRefs.*.name
      - spec.externalClusters.*.{password,sslCert,sslKey,sslRootCert}.name
      - spec.{backup,externalClusters.*}.barmanObjectStore.{endpointCA,googleCredentials.applicationCredentials}.name
      - spec.{backup,externalClusters.*}.barmanObjectStore.{s3Credentials,azureCredentials}.*.name
      - spec.projectedVolumeTemplate.sources.*.secret.name
  - kind: ConfigMap
    path:
      - spec.bootstrap.initdb.postInit{SQL,TemplateSQL,ApplicationSQL}Refs.configMapRefs.*.name
      - spec.projectedVolumeTemplate.sources.*.configMap.name
  # The operator writes the default queries itself.
  - &queries {kind: Secret, path: spec.monitoring.customQueriesSecret.*.name, when: value != 'cnpg-default-monitoring'}
  - {<<: *queries, kind: ConfigMap, path: spec.monitoring.customQueriesConfigMap.*.name}
  - kind: ImageCatalog
    apiVersion: postgresql.cnpg.io/v1
    path: spec.imageCatalogRef.name
    when: item.kind == 'ImageCatalog'
  # The Barman Cloud plugin reads this. A Backup does not follow, since a member would take it as an order for one.
  - kind: ObjectStore
    apiVersion: barmancloud.cnpg.io/v1
    path: spec.{plugins.*,externalClusters.*.plugin}.parameters.barmanObjectName

retain:
  # A newer operator has a newer default image, which could start a major upgrade.
  - {path: spec.imageName, unlessSet: default, when: "!has(spec.imageCatalogRef)"}
  - {path: spec.nodeMaintenanceWindow, unlessSet: decision}

status:
  count: [instances, readyInstances]
  worst:
    phase: [Cluster is unrecoverable and needs manual intervention, Not enough disk space, Invalid cluster definition,
      Unable to create required cluster objects, Cluster has incomplete or invalid image catalog, Failing over,
      Cluster in healthy state]
  follow: {phaseReason: phase}
  same: [currentPrimary, targetPrimary, image, readService, writeService, selector]
  observedGeneration: false

held: >-
  metadata.annotations['cnpg.io/hibernation'] == 'on' ||
  metadata.annotations['cnpg.io/reconciliationLoop'] == 'disabled' ||
  metadata.annotations['cnpg.io/fencedInstances'].contains('*')
# A planned restart or a major upgrade may stop every instance for a while.
healthy: >-
  status.readyInstances > 0 ||
  status.phase.startsWith('Upgrading') || status.phase.startsWith('Primary instance is being restarted')
