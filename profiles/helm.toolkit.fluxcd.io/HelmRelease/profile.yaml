apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: helm.toolkit.fluxcd.io, kind: HelmRelease, versions: [v2, v2beta2, v2beta1]}

references:
  - path: [spec.chart.spec.sourceRef.name, spec.chartRef.name]
    kind: {path: item.kind}
    # Before HelmRelease v2, only GitRepository had a v1.
    apiVersion:
      path: item.apiVersion
      expr: >-
        'source.toolkit.fluxcd.io/' +
        (object.apiVersion.endsWith('/v2') || item.kind == 'GitRepository' ? 'v1' : 'v1beta2')
  # The chart is verified in its source's namespace.
  - {path: spec.chart.spec.verify.secretRef.name, kind: Secret, namespace: {path: spec.chart.spec.sourceRef.namespace}}
  - {path: spec.dependsOn.*.name, kind: HelmRelease, apiVersion: {expr: object.apiVersion}}
  - {path: spec.valuesFrom.*.name, kind: {path: item.kind}}
  - {path: spec.kubeConfig.secretRef.name, kind: Secret}
  - {path: spec.kubeConfig.configMapRef.name, kind: ConfigMap}
  - {path: spec.serviceAccountName, kind: ServiceAccount}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: decision}]

status:
  sum: [failures, installFailures, upgradeFailures]
  same:
    - helmChart
    - storageNamespace
    - last{Applied,Release}Revision
    - lastAttempted{Revision,RevisionDigest,ConfigDigest,ValuesChecksum,ReleaseAction}
    - lastHandled{Reconcile,Force,Reset}At
  badWhenTrue: [Remediated]
  omit: [inventory]

# Health follows internal/reconcile/atomic_release.go of helm-controller v1.6.3.
# Ready is Unknown during an upgrade, and again during each retry. Only `failures` tells them apart: it is cleared for
# a new spec, chart or values. A first install also waits for its tests. Releases before v0.37 keep no history.
lastGood: >-
  status.condition('Ready') == 'True' ||
  status.?failures.orValue(0) == 0 && (has(status.history)
    ? status.history[0].status == 'deployed' &&
      (size(status.history) > 1 || status.condition('TestSuccess') != 'Unknown')
    : has(status.lastAppliedRevision))
