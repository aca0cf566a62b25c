apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    sourceRef: {kind: GitRepository, name: fleet}
    dependsOn: [{name: base}, {name: infra, namespace: flux-system}]
    postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}
cases:
  - name: references within the namespace follow
    expect:
      dependencies:
        - source.toolkit.fluxcd.io/v1/GitRepository/fleet
        - kustomize.toolkit.fluxcd.io/v1/Kustomization/base
        - v1/ConfigMap/vars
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
  - name: a revision shows only where all agree
    members:
      ams: {lastAppliedRevision: a, lastAttemptedRevision: b}
      fra: {lastAppliedRevision: b, lastAttemptedRevision: b}
    expect:
      status: {lastAppliedRevision: null, lastAttemptedRevision: b}
