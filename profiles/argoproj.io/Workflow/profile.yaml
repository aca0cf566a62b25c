apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: argoproj.io, kind: Workflow, versions: [v1alpha1]}

# An unset parallelism means no limit. Then it counts as 1, and stays unset.
replicas: {path: spec.parallelism, default: 1, divisible: true, onlyIfSet: true}

# The spec has a pod's volumes, pull secrets, account and placement.
podSpec: spec
claimTemplates: spec.volumeClaimTemplates
references:
  - kind: ServiceAccount
    path: [spec.executor.serviceAccountName, spec.templates.*.serviceAccountName]
  - kind: Secret
    path:
      - spec.templates.*.{container,script}.{env.*.valueFrom.secretKeyRef,envFrom.*.secretRef}.name
      - spec.templates.*.volumes.*.secret.secretName
  - kind: ConfigMap
    path:
      - spec.templates.*.{container,script}.{env.*.valueFrom.configMapKeyRef,envFrom.*.configMapRef}.name
      - spec.templates.*.volumes.*.configMap.name
  - {kind: PersistentVolumeClaim, path: spec.templates.*.volumes.*.persistentVolumeClaim.claimName}
  - kind: WorkflowTemplate
    apiVersion: argoproj.io/v1alpha1
    path: [spec.workflowTemplateRef.name, "spec.templates.*.{steps.*,dag.tasks}.*.templateRef.name"]
    when: "!item.?clusterScope.orValue(false)"

# The CRD has no status subresource: an update would wipe a member's status, and an aggregate could not be written.
retain: [status, spec.suspend]
skip: [AggregateStatus]

status: {conditions: false, omit: [nodes, compressedNodes, storedTemplates, storedWorkflowTemplateSpec]}
healthy: status.phase in ['Pending', 'Running', 'Succeeded']
