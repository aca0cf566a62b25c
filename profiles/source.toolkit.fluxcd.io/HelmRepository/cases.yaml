apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    secretRef: {name: login}
cases:
  - name: its references follow
    expect:
      dependencies: [v1/Secret/login]
  - name: it is healthy when Ready
    object: {status: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is unhealthy when not Ready
    object: {status: {conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: false}
  - name: an OCI repository has nothing to wait for
    object: {spec: {type: oci}, status: {observedGeneration: -1}}
    expect: {healthy: true}
  - name: a member stays suspended where the template is silent
    observed: {spec: {suspend: true}}
    expect: {retained: {spec: {suspend: true}}}
  - name: the template can resume it
    object: {spec: {suspend: false}}
    observed: {spec: {suspend: true}}
    expect: {retained: {}}
  - name: an artifact shows while the members have one revision
    members:
      ams: {artifact: {revision: a, url: ams}}
      fra: {artifact: {revision: a, url: fra}}
    expect:
      status: {artifact: {revision: a, url: ams}}
  - name: and not while they differ
    members:
      ams: {artifact: {revision: a}}
      fra: {artifact: {revision: b}}
    expect:
      status: {artifact: null}
