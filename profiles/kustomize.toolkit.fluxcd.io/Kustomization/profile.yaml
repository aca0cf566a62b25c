apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kustomize.toolkit.fluxcd.io, kind: Kustomization, versions: [v1, v1beta2]}

references:
  - path: spec.sourceRef.name
    kind: {path: item.kind}
    apiVersion: {path: item.apiVersion, default: source.toolkit.fluxcd.io/v1}
  - {path: spec.dependsOn.*.name, kind: Kustomization, apiVersion: {path: apiVersion}}
  - {path: spec.postBuild.substituteFrom.*.name, kind: {path: item.kind}}
  - {path: "spec.{decryption,kubeConfig}.secretRef.name", kind: Secret}
  - {path: spec.kubeConfig.configMapRef.name, kind: ConfigMap}
  - {path: [spec.serviceAccountName, spec.decryption.serviceAccountName], kind: ServiceAccount}

# `flux suspend` in a member holds, unless the template says otherwise.
retain: [{path: spec.suspend, unlessSet: true}]

status:
  same: [lastAppliedRevision, lastAppliedOriginRevision, lastAttemptedRevision, lastHandledReconcileAt]
  omit: [inventory]
