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
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first apply is unhealthy
    object:
      status:
        observedGeneration: -1
        lastAttemptedRevision: a
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Running health checks}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: an applied revision is healthy
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: a
        conditions: [{type: Ready, status: 'True'}]
    expect: {healthy: true}
  - name: a routine run is healthy from its first step
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: a
        history: [{lastReconciledStatus: ReconciliationSucceeded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Fetching manifests}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: true}
  - name: an update is healthy while it waits for its workloads
    object:
      status:
        observedGeneration: 1
        lastAppliedRevision: a
        lastAttemptedRevision: b
        history: [{lastReconciledStatus: ReconciliationSucceeded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Running health checks}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Healthy, status: Unknown}
    expect: {healthy: true}
  - name: an update by a controller that keeps no history is healthy
    object:
      status:
        observedGeneration: 1
        lastAppliedRevision: a
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: true}
  - name: a failed update is unhealthy
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: b
        conditions:
          - {type: Reconciling, status: 'True', reason: ProgressingWithRetry, observedGeneration: 2}
          - {type: Ready, status: 'False', reason: BuildFailed, observedGeneration: 2}
    expect: {healthy: false}
  - name: a retry of failed health checks stays unhealthy
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: b
        history: [{lastReconciledStatus: HealthCheckFailed}, {lastReconciledStatus: ReconciliationSucceeded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Running health checks}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Healthy, status: Unknown}
    expect: {healthy: false}
  - name: without a history, the last health check shows a retry
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: b
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Detecting drift}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: Healthy, status: 'False'}
    expect: {healthy: false}
  - name: a retry of a revision that does not build stays unhealthy
    object:
      status:
        observedGeneration: 2
        lastAppliedRevision: a
        lastAttemptedRevision: b
        history: [{lastReconciledStatus: ReconciliationSucceeded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Building manifests}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: a retry of a spec that does not build stays unhealthy
    object:
      status:
        observedGeneration: 1
        lastAppliedRevision: a
        lastAttemptedRevision: a
        history: [{lastReconciledStatus: ReconciliationSucceeded}]
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2, message: Fetching manifests}
          - {type: Ready, status: Unknown, observedGeneration: 2}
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
  - name: a revision shows only where all agree
    members:
      ams: {lastAppliedRevision: a, lastAttemptedRevision: b}
      fra: {lastAppliedRevision: b, lastAttemptedRevision: b}
    expect:
      status: {lastAppliedRevision: null, lastAttemptedRevision: b}
  - name: a beta object names a source version that is served beside it
    object: {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, spec: {postBuild: null}}
    expect:
      dependencies:
        - source.toolkit.fluxcd.io/v1beta2/GitRepository/fleet
        - kustomize.toolkit.fluxcd.io/v1beta2/Kustomization/base
  - name: the user can correct the version of a source
    object:
      metadata: {annotations: {dragoman/api-versions: Bucket.source.toolkit.fluxcd.io=v1beta2}}
      spec: {sourceRef: {kind: Bucket}, dependsOn: null, postBuild: null}
    expect:
      dependencies: [source.toolkit.fluxcd.io/v1beta2/Bucket/fleet]
