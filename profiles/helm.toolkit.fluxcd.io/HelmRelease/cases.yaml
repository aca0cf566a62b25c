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
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first install is unhealthy
    object:
      status:
        observedGeneration: -1
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: a first install is unhealthy while its tests run
    object:
      status:
        observedGeneration: -1
        history: [{version: 1, status: deployed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: TestSuccess, status: Unknown}
    expect: {healthy: false}
  - name: an installed release is healthy
    object:
      status:
        observedGeneration: 2
        history: [{version: 1, status: deployed}]
        conditions: [{type: Ready, status: 'True'}]
    expect: {healthy: true}
  - name: a routine check is healthy, even of a release that needed a retry
    object:
      status:
        observedGeneration: 2
        failures: 1
        history: [{version: 1, status: deployed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: 'True', observedGeneration: 2}
    expect: {healthy: true}
  - name: Ready for an older spec does not count
    object:
      status:
        observedGeneration: 1
        history: [{version: 1, status: deployed}]
        conditions: [{type: Ready, status: 'True', observedGeneration: 1}]
    expect: {healthy: false}
  - name: an upgrade of a deployed release is healthy
    object:
      status:
        observedGeneration: 1
        history: [{version: 1, status: deployed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Released, status: 'True', observedGeneration: 1}
    expect: {healthy: true}
  - name: an upgrade is healthy while its tests run
    object:
      status:
        observedGeneration: 1
        history: [{version: 2, status: deployed}, {version: 1, status: superseded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: TestSuccess, status: Unknown}
    expect: {healthy: true}
  - name: a failed upgrade is unhealthy
    object:
      status:
        observedGeneration: 2
        failures: 1
        history: [{version: 2, status: failed}, {version: 1, status: deployed}]
        conditions: [{type: Stalled, status: 'True'}, {type: Ready, status: 'False', reason: UpgradeFailed}]
    expect: {healthy: false}
  - name: a retry after a rollback stays unhealthy
    object:
      status:
        observedGeneration: 1
        failures: 1
        history: [{version: 3, status: deployed}, {version: 2, status: failed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Released, status: 'False', observedGeneration: 2}
          - {type: Remediated, status: 'True', observedGeneration: 2}
    expect: {healthy: false}
  - name: a new spec after a rollback is healthy
    object:
      status:
        observedGeneration: 1
        history: [{version: 3, status: deployed}, {version: 2, status: failed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Released, status: 'False', observedGeneration: 1}
          - {type: Remediated, status: 'True', observedGeneration: 1}
    expect: {healthy: true}
  - name: a new spec over a failed release is unhealthy
    object:
      status:
        observedGeneration: 1
        history: [{version: 2, status: failed}, {version: 1, status: deployed}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: an empty history is no good release
    object:
      status:
        history: []
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: an upgrade by a controller that keeps no history is healthy
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2beta1
      status:
        observedGeneration: 2
        lastAppliedRevision: 1.0.0
        conditions: [{type: Ready, status: Unknown}]
    expect: {healthy: true}
  - name: a first install by such a controller is unhealthy
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2beta1
      status:
        observedGeneration: 2
        lastAttemptedRevision: 1.0.0
        conditions: [{type: Ready, status: Unknown}]
    expect: {healthy: false}
  - name: it is healthy when created suspended
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: it is healthy when suspended after a failure
    object: {spec: {suspend: true}, status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}}
    expect: {healthy: true}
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
  - name: a beta release names a source version that is served beside it
    object: {apiVersion: helm.toolkit.fluxcd.io/v2beta2}
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1beta2/HelmRepository/charts, v1/Secret/keys, v1/ConfigMap/values]
  - name: a GitRepository is at v1 beside a beta release too
    object: {apiVersion: helm.toolkit.fluxcd.io/v2beta1, spec: {chart: {spec: {sourceRef: {kind: GitRepository}}}}}
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1/GitRepository/charts, v1/Secret/keys, v1/ConfigMap/values]
  - name: the user can correct the version of a source
    object:
      metadata: {annotations: {dragoman/api-versions: OCIRepository.source.toolkit.fluxcd.io=v1beta2}}
      spec: {chart: null, chartRef: {kind: OCIRepository, name: chart}}
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1beta2/OCIRepository/chart, v1/ConfigMap/values]
  - name: the version in a reference wins
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2beta2
      spec: {chart: null, chartRef: {apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmChart, name: chart}}
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1/HelmChart/chart, v1/ConfigMap/values]
