apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: source.toolkit.fluxcd.io, kind: OCIRepository, versions: [v1, v1beta2]}

references:
  - kind: Secret
    path: spec.{secretRef,certSecretRef,proxySecretRef,verify.secretRef,verify.trustedRootSecretRef}.name
  - {kind: ServiceAccount, path: spec.serviceAccountName}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: decision}]

status:
  # Each member stores the artifact under its own URL and time, so one member's stands for all.
  same: [artifact.revision, lastHandledReconcileAt, url, observedIgnore, observedLayerSelector]
  follow: {artifact: artifact.revision}
  badWhenTrue: [ArtifactOutdated]

# Health follows internal/controller/ocirepository_controller.go of source-controller v1.9.1.
# The stored artifact is served while a new one is built. A failure that is still listed marks a retry.
lastGood: >-
  has(status.artifact) && status.condition('SourceVerified') != 'False' &&
  ['FetchFailed', 'StorageOperationFailed'].all(name, status.condition(name) != 'True')
