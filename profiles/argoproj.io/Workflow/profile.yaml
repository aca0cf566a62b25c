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

# Health follows workflow/controller/operator.go in Argo Workflows v4.1.2.
# A workflow that is shut down ends as Failed, and a parallelism of 0 lets no pod start.
held: spec.suspend || spec.shutdown in ['Stop', 'Terminate'] || spec.parallelism == 0
# The phase is Running before any pod is, so some step must have begun. A large workflow keeps its nodes elsewhere.
healthy: >-
  status.phase == 'Succeeded' ||
  status.phase == 'Running' && (
    status.condition('PodRunning') == 'True' || status.progress.matches('^[1-9]') ||
    status.nodes.exists(id,
      status.nodes[id].type in ['Pod', 'HTTP', 'Plugin', 'Suspend'] &&
      status.nodes[id].phase in ['Running', 'Succeeded', 'Failed']))
