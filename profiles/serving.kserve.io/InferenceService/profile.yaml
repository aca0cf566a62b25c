apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: serving.kserve.io, kind: InferenceService, versions: [v1beta1]}

# This follows components/predictor.go, service_account_credentials.go and inference_service_status.go of KServe 0.20.
components:
  - &part
    each: spec.{predictor,transformer,explainer}
    name: {expr: key}
    # An autoscaler owns the count, so this is the least that it needs to serve.
    replicas: {expr: "math.greatest(item.?minReplicas.orValue(1), 1)"}
    podSpec: item
    containers: item.{model,sklearn,xgboost,tensorflow,pytorch,triton,onnx,huggingface,pmml,lightgbm,paddle,art}
  # A model that spans nodes needs a GPU for each tensor slice of each pipeline stage. Workers make up what the head
  # lacks, and a pod that names no GPUs gets one.
  - <<: *part
    each: spec.predictor.workerSpec
    name: worker
    replicas:
      expr: >-
        [[spec.predictor.?model.orValue({}), item.?containers[?0].orValue({})]
          .map(c, merged([c.?resources.?limits.orValue({}), c.?resources.?requests.orValue({})]))
          .map(r, r.filter(name, name.matches('/(gpu|gaudi)$')).map(name, int(quantity(r[name]))).sum()) +
          [item.?pipelineParallelSize.orValue(1) * item.?tensorParallelSize.orValue(1)]]
        .map(n, {'head': n[0], 'worker': n[1], 'all': n[2]})
        .map(g, g.head >= g.all ? 0 : g.worker > 0 ? (g.all - 1) / g.worker : g.all - math.greatest(g.head, 1))[0]

# A canary's pods come out of the predictor's count, so it adds only references.
podSpec: spec.canary.*.predictor
containers: spec.canary.*.predictor.model
references:
  - path: [spec.predictor.model.runtime, spec.canary.*.predictor.model.runtime]
    kind: ServingRuntime
    apiVersion: serving.kserve.io/v1alpha1
  # A model at pvc://NAME/path is mounted from that claim. A custom container names its model in STORAGE_URI.
  - path:
      - spec.predictor.{model,sklearn,xgboost,tensorflow,pytorch,triton,onnx,huggingface,pmml,lightgbm}.storageUri
      - spec.{predictor.paddle,explainer.art,canary.*.predictor.model}.storageUri
      - spec.{predictor,transformer,explainer,canary.*.predictor}.{storageUris.*.uri,containers.*.env.*.value}
    when: value.startsWith('pvc://') && (!has(item.value) || item.name == 'STORAGE_URI')
    name: {expr: "value.split('/')[2]"}
    kind: PersistentVolumeClaim
  # The credentials for `storage` are in the Secret storage-config, unless an annotation names another.
  - path: '{metadata,spec.predictor,spec.transformer,spec.explainer}.annotations["serving.kserve.io/storageSecretName"]'
    kind: Secret
  - path:
      - spec.predictor.{model,sklearn,xgboost,tensorflow,pytorch,triton,onnx,huggingface,pmml,lightgbm,paddle}.storage
      - spec.{explainer.art,canary.*.predictor.model}.storage
    when: "![metadata, spec.predictor].exists(o, 'serving.kserve.io/storageSecretName' in o.?annotations.orValue({}))"
    name: storage-config
    kind: Secret
  - path: spec.predictor.logger.storage
    name: {path: item.storage.serviceAccountName, default: logger-sa}
    kind: ServiceAccount
  - path: spec.{predictor,transformer,explainer}.autoScaling.metrics.*.external.authenticationRef.authenticationRef.name
    kind: TriggerAuthentication
    apiVersion: keda.sh/v1alpha1

status:
  same:
    - '{url,address,deploymentMode,servingRuntimeName,clusterServingRuntimeName}'
    - components.*.{url,restUrl,grpcUrl,address,traffic}
    - components.*.{latestCreatedRevision,latestReadyRevision,latestRolledoutRevision,previousRolledoutRevision}
  worst:
    modelStatus.transitionStatus: [InvalidSpec, BlockedByFailedLoad, InProgress, '', UpToDate]
    canaryStatuses.*.ready: [false, true]
  silent: {canaryStatuses.*.ready: false}
  follow: {modelStatus: modelStatus.transitionStatus}
  badWhenTrue: [Stopped]
  # KServe copies it from the predictor's own workload, so it is not this object's generation.
  observedGeneration: false

held: metadata.annotations['serving.kserve.io/stop'].lowerAscii() == 'true'

# With Deployments, Ready stays True while they keep their floor. With Knative it is Unknown while a new revision starts
# and the last one serves; there is an address only once the service has served.
healthy: status.condition('Ready') == 'True'
lastGood: has(status.address) && has(status.components.predictor.latestRolledoutRevision)
