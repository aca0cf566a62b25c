apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: external-secrets.io/v1
  kind: SecretStore
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {provider: {}}
cases:
  - name: a provider's keys follow
    object:
      spec:
        provider:
          aws:
            region: north
            auth: {secretRef: {accessKeyIDSecretRef: {name: id}, secretAccessKeySecretRef: {name: key}}}
    expect: {dependencies: [v1/Secret/id, v1/Secret/key]}
  - name: its ServiceAccount follows, and its CA by the kind that it states
    object:
      spec:
        provider:
          vault:
            server: https://vault.example.org
            caProvider: {type: ConfigMap, name: trust}
            auth: {kubernetes: {role: shop, serviceAccountRef: {name: login}}}
    expect: {dependencies: [v1/ConfigMap/trust, v1/ServiceAccount/login]}
  - name: a reference means the store's own namespace, whichever it names
    object:
      spec: {provider: {gcpsm: {auth: {workloadIdentityFederation: {credConfig: {name: pool, namespace: other}}}}}}
    expect: {dependencies: [v1/ConfigMap/pool]}
  - name: a webhook's own name for a Secret is no dependency
    object: {spec: {provider: {webhook: {secrets: [{name: alias, secretRef: {name: token}}]}}}}
    expect: {dependencies: [v1/Secret/token]}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a valid one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True', reason: Valid}]}}
    expect: {healthy: true}
  - name: one that its provider cannot check is healthy
    object: {status: {conditions: [{type: Ready, status: 'True', reason: ValidationUnknown}]}}
    expect: {healthy: true}
  - name: one that cannot log in is unhealthy
    object: {status: {conditions: [{type: Ready, status: 'False', reason: InvalidProviderConfig}]}}
    expect: {healthy: false}
  - name: one member's failure shows
    members:
      ams: {capabilities: ReadWrite, conditions: [{type: Ready, status: 'True', reason: Valid}]}
      fra: {capabilities: ReadWrite, conditions: [{type: Ready, status: 'False', reason: InvalidProviderConfig}]}
    expect:
      status: {capabilities: ReadWrite, conditions: [{status: 'False', reason: InvalidProviderConfig, message: fra}]}
  - name: it is not Ready while a member is silent
    members: {ams: {conditions: [{type: Ready, status: 'True'}]}, fra: null}
    expect: {status: {conditions: [{type: Ready, status: Unknown}]}}
