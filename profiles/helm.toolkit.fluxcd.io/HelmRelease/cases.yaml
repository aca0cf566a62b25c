apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}, verify: {secretRef: {name: keys}}}}
    valuesFrom: [{kind: ConfigMap, name: values}]
cases:
  - name: the source, its keys and the values follow
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1/HelmRepository/charts, v1/Secret/keys, v1/ConfigMap/values]
  - name: a source elsewhere takes its keys along
    object: {spec: {chart: {spec: {sourceRef: {namespace: flux-system}}}}}
    expect:
      dependencies: [v1/ConfigMap/values]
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
  - name: a member stays suspended where the template is silent
    observed: {spec: {suspend: true}}
    expect: {retained: {spec: {suspend: true}}}
  - name: the template can resume it
    object: {spec: {suspend: false}}
    observed: {spec: {suspend: true}}
    expect: {retained: {}}
  - name: failures are counted afresh on each pass
    object: {status: {failures: 9}}
    members: {ams: {failures: 2}, fra: {failures: 1}}
    expect: {status: {failures: 3}}
