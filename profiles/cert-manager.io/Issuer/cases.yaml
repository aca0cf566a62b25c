apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {}
cases:
  - name: a CA's key pair follows
    object: {spec: {ca: {secretName: root}}}
    expect: {dependencies: [v1/Secret/root]}
  - name: what its solvers need follows, and the account key that it makes does not
    object:
      spec:
        acme:
          privateKeySecretRef: {name: account}
          solvers:
            - dns01: {cnameStrategy: Follow, cloudflare: {apiTokenSecretRef: {name: zone, key: token}}}
            - dns01: {route53: {auth: {kubernetes: {serviceAccountRef: {name: dns}}}}}
            - http01: {ingress: {podTemplate: {spec: {serviceAccountName: solver, imagePullSecrets: [{name: pull}]}}}}
    expect:
      dependencies: [v1/Secret/zone, v1/Secret/pull, v1/ServiceAccount/dns, v1/ServiceAccount/solver]
  - name: an account key that it may not make follows
    object: {spec: {acme: {privateKeySecretRef: {name: account}, disableAccountKeyGeneration: true}}}
    expect: {dependencies: [v1/Secret/account]}
  - name: Vault's login and CA follow
    object: {spec: {vault: {caBundleSecretRef: {name: trust}, auth: {kubernetes: {serviceAccountRef: {name: login}}}}}}
    expect: {dependencies: [v1/Secret/trust, v1/ServiceAccount/login]}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a ready one is healthy
    object: {status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}]}}
    expect: {healthy: true}
  - name: Ready for an older spec does not count
    object: {status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}}
    expect: {healthy: false}
  - name: a failed setup is unhealthy
    object: {status: {conditions: [{type: Ready, status: 'False', observedGeneration: 2}]}}
    expect: {healthy: false}
  - name: one member's failure shows, and of the accounts only what they share
    members:
      ams: {acme: {uri: a, lastRegisteredEmail: ops@example.org}, conditions: [{type: Ready, status: 'True'}]}
      fra: {acme: {uri: b, lastRegisteredEmail: ops@example.org}, conditions: [{type: Ready, status: 'False'}]}
    expect:
      status:
        acme: {uri: null, lastRegisteredEmail: ops@example.org}
        conditions: [{type: Ready, status: 'False', message: fra}]
  - name: it is not Ready while a member is silent
    members: {ams: {conditions: [{type: Ready, status: 'True'}]}, fra: null}
    expect: {status: {conditions: [{type: Ready, status: Unknown}]}}
