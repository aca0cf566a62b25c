apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: TriggerAuthentication
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {}
cases:
  - name: its Secrets, ConfigMaps and ServiceAccounts follow, and a variable's name does not
    object:
      spec:
        secretTargetRef: [{parameter: password, name: queue, key: password}]
        configMapTargetRef: [{parameter: host, name: hosts, key: queue}]
        boundServiceAccountToken: [{parameter: token, serviceAccountName: reader}]
        env: [{parameter: region, name: REGION}]
    expect:
      dependencies: [v1/Secret/queue, v1/ConfigMap/hosts, v1/ServiceAccount/reader]
  - name: the login to a vault follows, and what is kept in the vault does not
    object:
      spec:
        azureKeyVault:
          credentials: {clientSecret: {valueFrom: {secretKeyRef: {name: login, key: secret}}}}
          secrets: [{parameter: password, name: remote}]
        hashiCorpVault: {credential: {serviceAccount: /var/run/token, serviceAccountName: robot}}
    expect:
      dependencies: [v1/Secret/login, v1/ServiceAccount/robot]
  - name: it names its users in every member, each once
    members:
      ams: {scaledobjects: 'web,api'}
      fra: {scaledobjects: 'api,cart', scaledjobs: mail}
      lon: null
    expect:
      status: {scaledobjects: 'api,cart,web', scaledjobs: mail}
  - name: a user that has gone is no longer named
    object: {status: {scaledobjects: web}}
    members: {ams: {}}
    expect:
      status: {scaledobjects: ''}
