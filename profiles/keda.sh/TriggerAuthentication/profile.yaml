apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: keda.sh, kind: TriggerAuthentication, versions: [v1alpha1]}

# This follows pkg/scaling/resolver and controllers/keda/scaledobject_controller.go of KEDA v2.20.2.
references:
  - kind: Secret
    path:
      - spec.secretTargetRef.*.name
      - spec.{azureKeyVault.credentials,gcpSecretManager.credentials,oauth2}.clientSecret.valueFrom.secretKeyRef.name
      - spec.awsSecretManager.credentials.{accessKey,accessSecretKey,accessToken}.valueFrom.secretKeyRef.name
  - {kind: ConfigMap, path: spec.configMapTargetRef.*.name}
  - {kind: ServiceAccount, path: "spec.{boundServiceAccountToken.*,hashiCorpVault.credential}.serviceAccountName"}

# Its status only names the objects that use it, with commas between them. So it has no health.
status:
  conditions: false
  observedGeneration: false
  expr:
    scaledobjects: >-
      members.map(m, m.status.?scaledobjects.orValue('').split(',')).flatten()
      .filter(name, name != '').distinct().sort().join(',')
    scaledjobs: >-
      members.map(m, m.status.?scaledjobs.orValue('').split(',')).flatten()
      .filter(name, name != '').distinct().sort().join(',')
