apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    serviceAccountName: robot
    verify: {trustedRootSecretRef: {name: root}}
cases:
  - name: its references follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/root]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first fetch is unhealthy
    object:
      status:
        observedGeneration: -1
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
    expect: {healthy: false}
  - name: a stored artifact is healthy
    object: {status: {observedGeneration: 2, artifact: {revision: a}, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: it is healthy while it fetches for a new spec
    object:
      status:
        observedGeneration: 1
        artifact: {revision: a}
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: 'True', observedGeneration: 1}
    expect: {healthy: true}
  - name: it is healthy while it stores a new revision
    object:
      status:
        observedGeneration: 2
        artifact: {revision: a}
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: ArtifactOutdated, status: 'True'}
    expect: {healthy: true}
  - name: a failed fetch is unhealthy
    object:
      status:
        observedGeneration: 2
        artifact: {revision: a}
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: 'False', observedGeneration: 2}
          - {type: FetchFailed, status: 'True'}
    expect: {healthy: false}
  - name: a retry stays unhealthy
    object:
      status:
        observedGeneration: 2
        artifact: {revision: a}
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: FetchFailed, status: 'True'}
    expect: {healthy: false}
  - name: a retry of a bad signature stays unhealthy
    object:
      status:
        observedGeneration: 2
        artifact: {revision: a}
        conditions:
          - {type: Reconciling, status: 'True', observedGeneration: 2}
          - {type: Ready, status: Unknown, observedGeneration: 2}
          - {type: SourceVerified, status: 'False'}
    expect: {healthy: false}
  - name: it is healthy when created suspended
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: it is healthy when suspended after a failure
    object: {spec: {suspend: true}, status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}}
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
  - name: one member's failure and outdated artifact show
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra:
        conditions:
          - {type: Ready, status: 'False'}
          - {type: FetchFailed, status: 'True'}
          - {type: ArtifactOutdated, status: 'True'}
    expect:
      status:
        conditions:
          - {type: Ready, status: 'False', message: fra}
          - {type: FetchFailed, status: 'True'}
          - {type: ArtifactOutdated, status: 'True'}
