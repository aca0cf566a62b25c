apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: argoproj.io, kind: Workflow, versions: [v1alpha1]}

# This follows operator.go and workflowpod.go in workflow/controller of Argo Workflows v4.1.2.
# An unset parallelism means no limit. Then it counts as 1, and stays unset.
replicas: {path: spec.parallelism, default: 1, divisible: true, onlyIfSet: true}

# The spec has a pod's volumes, pull secrets, account and placement, and a template has some of its own.
podSpec: spec
references:
  - as: PodSpec
    path: ["spec.{templates.*,templateDefaults}", "spec.templates.*.{steps.*,dag.tasks}.*.inline"]
  - as: Container
    path:
      - spec.{templates.*,templateDefaults}.{container,script,sidecars,containerSet.containers}
      - spec.templates.*.{steps.*,dag.tasks}.*.inline.{container,script,sidecars,containerSet.containers}
      - spec.executorPlugins.*.spec.sidecar.container
  - kind: ServiceAccount
    path:
      - spec.{executor,templates.*.executor,templateDefaults.executor}.serviceAccountName
      - spec.{artifactGC,templates.*.outputs.artifacts.*.artifactGC}.serviceAccountName
  # An artifact's store names its credentials in fields that end in Secret.
  - kind: Secret
    path: &artifacts
      - spec.{arguments,hooks.*.arguments}.artifacts.*
      - spec.{templates.*,templateDefaults}.{inputs.artifacts.*,outputs.artifacts.*,archiveLocation}
      - spec.templates.*.{data.source.artifactPaths,resource.manifestFrom.artifact}
      - spec.templates.*.{steps.*,dag.tasks}.*.{arguments,hooks.*.arguments,inline.inputs,inline.outputs}.artifacts.*
    name:
      expr: >-
        [?value.?s3, ?value.?s3.?encryptionOptions, ?value.?gcs, ?value.?azure, ?value.?oss, ?value.?git, ?value.?hdfs,
         ?value.?artifactory, ?value.?http.?auth.?basicAuth, ?value.?http.?auth.?clientCert, ?value.?http.?auth.?oauth2]
        .map(store, store.filter(k, k.endsWith('Secret')).map(k, store[k].?name.orValue(''))).flatten()
  - {kind: ConfigMap, path: *artifacts, name: {expr: value.hdfs.krbConfigConfigMap.name}}
  - {kind: Secret, path: spec.templates.*.http.headers.*.valueFrom.secretKeyRef.name}
  # The controller writes to a `memoize` cache, so that ConfigMap does not follow.
  - kind: ConfigMap
    path:
      - spec.{arguments,templates.*.inputs,templateDefaults.inputs}.parameters.*.valueFrom.configMapKeyRef.name
      - spec.templates.*.{steps.*,dag.tasks}.*.{arguments,inline.inputs}.parameters.*.valueFrom.configMapKeyRef.name
  - kind: ConfigMap
    path: spec.{synchronization,templates.*.synchronization}.{semaphore,semaphores.*}.configMapKeyRef
    name: {expr: value.name}
    namespace: {path: item.namespace}
  - {kind: ConfigMap, path: spec.artifactRepositoryRef, name: {expr: value.configMap, default: artifact-repositories}}
  - kind: WorkflowTemplate
    apiVersion: argoproj.io/v1alpha1
    path:
      - spec.{workflowTemplateRef,hooks.*.templateRef}.name
      - spec.templates.*.{steps.*,dag.tasks}.*.{templateRef,hooks.*.templateRef}.name
    when: "!item.?clusterScope.orValue(false)"

# The CRD has no status subresource: an update would wipe a member's status, and an aggregate could not be written.
skip: [AggregateStatus]
retain:
  - {path: status, exactly: true}
  # `argo` suspends and stops it in the member.
  - {path: "spec.{suspend,shutdown}", unlessSet: decision}
  # The controller's defaults for cleaning up must outlast the run.
  - {path: [spec.artifactGC, "spec.ttlStrategy.secondsAfter{Completion,Success,Failure}"], unlessSet: default}

status: {conditions: false, omit: [nodes, compressedNodes, storedTemplates, storedWorkflowTemplateSpec]}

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
