apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: source.toolkit.fluxcd.io, kind: HelmRepository, versions: [v1, v1beta2]}

references:
  - {kind: Secret, path: "spec.{secretRef,certSecretRef}.name"}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: decision}]

status:
  # Each member stores the artifact under its own URL and time, so one member's stands for all.
  same: [artifact.revision, lastHandledReconcileAt, url]
  follow: {artifact: artifact.revision}
  badWhenTrue: [ArtifactOutdated]
  # Members empty an OCI repository's status, so the template's goes too. Tools would wait for ever on what was left.
  expr:
    conditions: "spec.?type.orValue('') != 'oci' || members.exists(m, size(m.status) > 0) ? status.conditions : null"
    observedGeneration: >-
      spec.?type.orValue('') != 'oci' || size(members) == 0 || members.exists(m, size(m.status) > 0)
      ? status.observedGeneration : null

# Health follows internal/controller/helmrepository_controller.go of source-controller v1.9.1.
# Since v1.2 an OCI repository is never reconciled. It has no conditions, and is usable once it exists.
healthy: ready || spec.type == 'oci' && !has(object.?status.conditions)
# The stored artifact is served while a new one is built. A failure that is still listed marks a retry.
lastGood: >-
  has(status.artifact) &&
  ['FetchFailed', 'StorageOperationFailed'].all(name, status.condition(name) != 'True')
