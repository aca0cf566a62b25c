apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kustomize.toolkit.fluxcd.io, kind: Kustomization, versions: [v1, v1beta2]}

references:
  - path: spec.sourceRef.name
    kind: {path: item.kind}
    # No source had a v1 before this kind did.
    apiVersion: {path: item.apiVersion, expr: "object.apiVersion.replace('kustomize.', 'source.')"}
  - {path: spec.dependsOn.*.name, kind: Kustomization, apiVersion: {expr: object.apiVersion}}
  - {path: spec.postBuild.substituteFrom.*.name, kind: {path: item.kind}}
  - {path: "spec.{decryption,kubeConfig}.secretRef.name", kind: Secret}
  - {path: spec.kubeConfig.configMapRef.name, kind: ConfigMap}
  - {path: [spec.serviceAccountName, spec.decryption.serviceAccountName], kind: ServiceAccount}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: decision}]

status:
  same: [lastAppliedRevision, lastAppliedOriginRevision, lastAttemptedRevision, lastHandledReconcileAt]
  omit: [inventory]

# Health follows internal/controller/kustomization_controller.go of kustomize-controller v1.9.4.
# Ready is Unknown during every run, retries included. Since v1.7 the history tells whether the last apply failed.
# A failed fetch or build leaves no record, so a change counts only once it is past those short steps.
lastGood: >-
  status.condition('Ready') == 'True' ||
  has(status.lastAppliedRevision) && status.condition('Healthy') != 'False' &&
  (size(status.?history.orValue([])) == 0 || status.history[0].lastReconciledStatus == 'ReconciliationSucceeded') &&
  (status.lastAttemptedRevision == status.lastAppliedRevision && status.observedGeneration == metadata.generation ||
    !status.conditions.exists(c, ['Fetching', 'Building'].exists(step, c.?message.orValue('').startsWith(step))))
