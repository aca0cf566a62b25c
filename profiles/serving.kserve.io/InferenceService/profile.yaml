apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: serving.kserve.io, kind: InferenceService, versions: [v1beta1]}

components:
  - &part
    each: spec.{predictor,transformer,explainer}
    name: {expr: key}
    # An autoscaler owns the count, so this is the least that it needs.
    replicas: {path: item.minReplicas, default: 1}
    podSpec: item
    containers: item.{model,sklearn,xgboost,tensorflow,pytorch,triton,onnx,huggingface,pmml,lightgbm,paddle,art}
  # A model that spans nodes has one worker for each pipeline stage but the first.
  - <<: *part
    each: spec.predictor.workerSpec
    name: worker
    replicas: {expr: item.pipelineParallelSize - 1, default: 1}

references:
  - {path: spec.predictor.model.runtime, kind: ServingRuntime, apiVersion: serving.kserve.io/v1alpha1}
  - {path: 'metadata.annotations["serving.kserve.io/storageSecretName"]', kind: Secret}

status:
  same: [url, address, deploymentMode, servingRuntimeName, clusterServingRuntimeName, components]
  worst: {modelStatus.transitionStatus: [InvalidSpec, BlockedByFailedLoad, InProgress, '', UpToDate]}
  follow: {modelStatus: modelStatus.transitionStatus}
  badWhenTrue: [Stopped]
  # KServe copies it from the predictor's own workload, so it is not this object's generation.
  observedGeneration: false

held: metadata.annotations['serving.kserve.io/stop'].lowerAscii() == 'true'

# This follows inference_service_status.go of KServe 0.20. With Deployments, Ready stays True while they keep their
# floor. With Knative it is Unknown while a new revision starts and the last one serves; there is an address only once
# the service has served.
healthy: status.condition('Ready') == 'True'
lastGood: has(status.address) && has(status.components.predictor.latestRolledoutRevision)
