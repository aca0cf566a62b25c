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
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
