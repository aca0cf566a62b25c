apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: external-secrets.io, kind: ExternalSecret, versions: [v1, v1beta1]}

# The Secret in spec.target is what it produces, and so no dependency.
references:
  # Stores and generators whose kind begins with Cluster are cluster-scoped.
  - path: [spec.secretStoreRef.name, "spec.{data,dataFrom}.*.sourceRef.storeRef.name"]
    kind: SecretStore
    apiVersion: {expr: object.apiVersion}
    when: item.?kind.orValue('') != 'ClusterSecretStore'
  - path: spec.{data,dataFrom}.*.sourceRef.generatorRef.name
    kind: {path: item.kind}
    apiVersion: {path: item.apiVersion, default: generators.external-secrets.io/v1alpha1}
    when: item.kind != 'ClusterGenerator'
  - {path: spec.target.template.templateFrom.*.configMap.name, kind: ConfigMap}
  - {path: spec.target.template.templateFrom.*.secret.name, kind: Secret}

status:
  # The member that has gone longest without a refresh.
  earliest: refreshTime
  same: binding
  badWhenTrue: [Deleted]
  observedGeneration: false

# Health follows pkg/controllers/externalsecret/externalsecret_controller.go of external-secrets v2.9.0.
healthy:
  - ready
  # Ready is also True when there is no target to merge into, and so nothing was written.
  - "!status.conditions.exists(c, c.?reason.orValue('') in ['SecretMissing', 'ResourceMissing'])"
