apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {instances: 3, resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}}}
cases:
  - name: an instance needs its resources once, on the nodes that its affinity names
    object:
      spec:
        affinity:
          nodeSelector: {disk: fast}
          tolerations: [{key: data, operator: Exists}]
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: &terms
              nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
    expect:
      replicas: 3
      requests: {cpu: 500m, memory: 1Gi}
      nodes: {nodeSelector: {disk: fast}, tolerations: [{key: data, operator: Exists}], hardNodeAffinity: *terms}
  - name: what the operator generates does not follow
    object:
      spec: {enableSuperuserAccess: true, monitoring: {customQueriesConfigMap: [{name: cnpg-default-monitoring}]}}
    expect: {dependencies: []}
  - name: what is named does
    object:
      spec:
        serviceAccountName: robot
        imagePullSecrets: [{name: pull}]
        envFrom: [{configMapRef: {name: env}}]
        superuserSecret: {name: root}
        certificates: {serverTLSSecret: tls, serverAltDNSNames: [db.example.org]}
        managed: {roles: [{name: reader, passwordSecret: {name: reader}}]}
        monitoring: {customQueriesSecret: [{name: queries}]}
        bootstrap: {initdb: {secret: {name: owner}, postInitApplicationSQLRefs: {configMapRefs: [{name: schema}]}}}
        imageCatalogRef: {kind: ImageCatalog, name: images}
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/pull, v1/ConfigMap/env, v1/Secret/root, v1/Secret/tls,
        v1/Secret/reader, v1/Secret/queries, v1/Secret/owner, v1/ConfigMap/schema,
        postgresql.cnpg.io/v1/ImageCatalog/images]
  - name: stores and their credentials follow, but no Backup or cluster-wide catalog
    object:
      spec:
        imageCatalogRef: {kind: ClusterImageCatalog, name: images}
        bootstrap: {recovery: {backup: {name: nightly}}}
        backup: {barmanObjectStore: {s3Credentials: {inheritFromIAMRole: false, accessKeyId: {name: s3}}}}
        plugins: [{name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: archive}}]
        externalClusters:
          - {name: old, password: {name: old}, barmanObjectStore: {azureCredentials: {storageKey: {name: azure}}}}
    expect: {dependencies: [v1/Secret/s3, v1/Secret/old, v1/Secret/azure, barmancloud.cnpg.io/v1/ObjectStore/archive]}
  - name: a member keeps its default image and its maintenance window
    observed: {spec: &own {imageName: 'postgres:17', nodeMaintenanceWindow: {inProgress: true}}}
    expect: {retained: {spec: *own}}
  - name: a catalog replaces the image
    object: {spec: {imageCatalogRef: {kind: ImageCatalog, name: images}}}
    observed: {spec: {imageCatalogRef: null, imageName: 'postgres:17'}}
    expect: {retained: {}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: and while it restores its data
    object: {status: {phase: Setting up primary, instances: 1, targetPrimary: sample-1}}
    expect: {healthy: false}
  - name: and until its first primary answers
    object: {status: {phase: Waiting for the instances to become active, currentPrimary: sample-1}}
    expect: {healthy: false}
  - name: it is healthy once the primary serves
    object: {status: {phase: Creating a new replica, readyInstances: 1}}
    expect: {healthy: true}
  - name: a major upgrade stops every instance, and starts no failover
    object: {status: {phase: Upgrading Postgres major version, timelineID: 1}}
    expect: {healthy: true}
  - name: a database that is down is unhealthy
    object: {status: {phase: Not enough disk space, timelineID: 4}}
    expect: {healthy: false}
  - name: hibernation holds it
    object: {metadata: {annotations: {cnpg.io/hibernation: 'on'}}}
    expect: {healthy: true}
  - name: so does a fence around every instance
    object: {metadata: {annotations: {cnpg.io/fencedInstances: '["*"]'}}}
    expect: {healthy: true}
  - name: and a disabled reconciliation
    object: {metadata: {annotations: {cnpg.io/reconciliationLoop: disabled}}}
    expect: {healthy: true}
  - name: hibernation that is off does not
    object: {metadata: {annotations: {cnpg.io/hibernation: 'off'}}}
    expect: {healthy: false}
  - name: a lone member's status is the database's
    members:
      ams: &up
        phase: Cluster in healthy state
        instances: 3
        readyInstances: 3
        currentPrimary: sample-1
        timelineID: 2
        conditions: [{type: Ready, status: 'True', reason: ClusterIsReady}]
    expect: {status: {phase: Cluster in healthy state, currentPrimary: sample-1, timelineID: 2}}
  - name: it is not ready while a member is silent
    members: {ams: *up, fra: null}
    expect:
      status:
        phase: null
        timelineID: null
        conditions: [{type: Ready, status: Unknown, reason: NotReported, message: waiting for fra}]
  - name: one member's update shows
    members: {ams: *up, fra: {phase: Upgrading cluster, instances: 3, readyInstances: 2, currentPrimary: sample-2}}
    expect: {status: {phase: Upgrading cluster, instances: 6, readyInstances: 5, currentPrimary: null}}
  - name: a failure shows before an update
    members: {ams: {phase: Upgrading cluster}, fra: {phase: Failing over, phaseReason: lost}}
    expect: {status: {phase: Failing over, phaseReason: lost}}
  - name: a failure that the profile does not list shows beside a silent member
    members: {ams: null, fra: {phase: A plugin is missing}}
    expect: {status: {phase: A plugin is missing}}
