apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: source.toolkit.fluxcd.io, kind: HelmRepository, versions: [v1, v1beta2]}

references:
  - {kind: Secret, path: "spec.{secretRef,certSecretRef}.name"}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: true}]

status:
  # Each member stores the artifact under its own URL and time, so one member's stands for all.
  same: [artifact.revision, lastHandledReconcileAt, url]
  follow: {artifact: artifact.revision}
  badWhenTrue: [ArtifactOutdated, FetchFailed, StorageOperationFailed]

# An OCI repository is never reconciled. It is usable once it exists.
healthy: spec.?type.orValue('default') == 'oci' || ready
