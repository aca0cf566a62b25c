apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: source.toolkit.fluxcd.io, kind: Bucket, versions: [v1, v1beta2]}

references:
  - kind: Secret
    path: spec.{secretRef,certSecretRef,proxySecretRef,sts.secretRef,sts.certSecretRef}.name
  - {kind: ServiceAccount, path: spec.serviceAccountName}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: decision}]

status:
  # Each member stores the artifact under its own URL and time, so one member's stands for all.
  same: [artifact.revision, lastHandledReconcileAt, url, observedIgnore]
  follow: {artifact: artifact.revision}
  badWhenTrue: [ArtifactOutdated]

# Health follows internal/controller/bucket_controller.go of source-controller v1.9.1.
# The stored artifact is served while a new one is built. A failure that is still listed marks a retry.
lastGood: >-
  has(status.artifact) &&
  ['FetchFailed', 'StorageOperationFailed'].all(name, status.condition(name) != 'True')
