apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: external-secrets.io/v1
  kind: ExternalSecret
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    secretStoreRef: {name: vault}
    target: {name: produced, template: {templateFrom: [{configMap: {name: layout}}]}}
    dataFrom:
      - sourceRef: {generatorRef: {kind: Password, name: random}}
      - sourceRef: {storeRef: {kind: ClusterSecretStore, name: global}}
cases:
  - name: namespaced stores, generators and templates follow
    expect:
      dependencies:
        - external-secrets.io/v1/SecretStore/vault
        - generators.external-secrets.io/v1alpha1/Password/random
        - v1/ConfigMap/layout
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a synced one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True', reason: SecretSynced}]}}
    expect: {healthy: true}
  - name: it is healthy while the Secret of an older spec stands
    object: {status: {syncedResourceVersion: 1-abc, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: a failed sync is unhealthy
    object: {status: {conditions: [{type: Ready, status: 'False', reason: SecretSyncedError}]}}
    expect: {healthy: false}
  - name: it is unhealthy without the Secret that it merges into
    object:
      spec: {target: {creationPolicy: Merge}}
      status:
        conditions: [{type: Ready, status: 'True', reason: SecretMissing}]
    expect: {healthy: false}
  - name: it is healthy when its policy has deleted the Secret
    object:
      spec: {target: {deletionPolicy: Delete}}
      status:
        conditions: [{type: Ready, status: 'True', reason: SecretDeleted}]
    expect: {healthy: true}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: the user can correct the version of its store
    object:
      metadata: {annotations: {dragoman/api-versions: SecretStore.external-secrets.io=v1beta1}}
      spec: {target: null, dataFrom: null}
    expect:
      dependencies: [external-secrets.io/v1beta1/SecretStore/vault]
  - name: it is not Ready while a member is silent
    members: {ams: {conditions: [{type: Ready, status: 'True'}]}, fra: null}
    expect: {status: {conditions: [{type: Ready, status: Unknown}]}}
