apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    predictor: {minReplicas: 2, serviceAccountName: robot, model: {runtime: mine, resources: {limits: {cpu: 1}}}}
    transformer: {containers: [{resources: {requests: {cpu: 250m}}, envFrom: [{secretRef: {name: key}}]}]}
cases:
  - name: each part is a component, at its minimum
    expect:
      components:
        predictor: &predictor {replicas: 2, requests: {cpu: '1'}}
        transformer: {replicas: 1, requests: {cpu: 250m}}
  - name: the runtime and the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/key, serving.kserve.io/v1alpha1/ServingRuntime/mine]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a first start is unhealthy
    object:
      status:
        components: {predictor: {latestCreatedRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}]
    expect: {healthy: false}
  - name: a first start is unhealthy while only its predictor serves
    object:
      status:
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}, {type: PredictorReady, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy when Ready, whatever its workload's generation
    object: {status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: true}
  - name: an update is healthy while the last revision serves
    object:
      status:
        observedGeneration: 1
        address: {url: 'http://sample.shop.svc'}
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'Unknown'}]
    expect: {healthy: true}
  - name: a failed update is unhealthy
    object:
      status:
        address: {url: 'http://sample.shop.svc'}
        components: {predictor: {latestRolledoutRevision: sample-predictor-00001}}
        conditions: [{type: Ready, status: 'False'}]
    expect: {healthy: false}
  - name: a Deployment below its floor is unhealthy
    object:
      status:
        deploymentMode: Standard
        address: {url: 'http://sample.shop.svc'}
        conditions: [{type: Ready, status: 'False'}]
    expect: {healthy: false}
  - name: a stopped one is healthy without a status
    object: {metadata: {annotations: {serving.kserve.io/stop: 'True'}}}
    expect: {healthy: true}
  - name: a stopped one is healthy with a status
    object:
      metadata: {annotations: {serving.kserve.io/stop: 'True'}}
      status: {conditions: [{type: Ready, status: 'False'}, {type: Stopped, status: 'True'}]}
    expect: {healthy: true}
  - name: a restarted one is unhealthy until it serves
    object:
      metadata: {annotations: {serving.kserve.io/stop: 'false'}}
      status: {conditions: [{type: Ready, status: 'False'}, {type: Stopped, status: 'True'}]}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: a part that scales to zero still needs a pod to serve
    object: {spec: {transformer: null, predictor: {minReplicas: 0}}}
    expect: {components: {predictor: {replicas: 1, requests: {cpu: '1'}}}}
  - name: workers make up the GPUs that the head lacks
    object:
      spec:
        transformer: null
        predictor:
          minReplicas: 1
          model: {resources: {requests: {nvidia.com/gpu: 2}}}
          workerSpec:
            pipelineParallelSize: 2
            tensorParallelSize: 4
            containers: [{resources: {requests: {nvidia.com/gpu: '2'}}}]
    expect:
      components:
        predictor: {replicas: 1, requests: {cpu: '1', nvidia.com/gpu: '2'}}
        worker: {replicas: 3, requests: {nvidia.com/gpu: '2'}}
  - name: pods that name no GPUs have one each
    object: {spec: {transformer: null, predictor: {workerSpec: {pipelineParallelSize: 2, tensorParallelSize: 3}}}}
    expect: {components: {predictor: *predictor, worker: 5}}
  - name: a head that has every GPU needs no worker
    object:
      spec:
        transformer: null
        predictor: {model: {resources: {requests: {amd.com/gpu: 4}}}, workerSpec: {tensorParallelSize: 4}}
    expect: {components: {predictor: {replicas: 2, requests: {cpu: '1', amd.com/gpu: '4'}}, worker: 0}}
  - name: every claim that holds a model follows
    object:
      spec:
        predictor:
          serviceAccountName: null
          model: {name: kserve-container, runtime: null, storageUri: 'pvc://base/v1'}
          storageUris: [{uri: 'pvc://adapter'}, {uri: 's3://bucket/extra'}]
        transformer:
          containers: [{env: [{name: STORAGE_URI, value: 'pvc://words/en'}, {name: OTHER, value: 'pvc://unused'}]}]
        explainer: {art: {storageUri: 'pvc://reasons/'}}
    expect:
      dependencies:
        - v1/PersistentVolumeClaim/base
        - v1/PersistentVolumeClaim/adapter
        - v1/PersistentVolumeClaim/words
        - v1/PersistentVolumeClaim/reasons
  - name: storage needs the Secret storage-config
    object:
      spec: {transformer: null, predictor: {serviceAccountName: null, model: null, onnx: {storage: {path: iris}}}}
    expect: {dependencies: [v1/Secret/storage-config]}
  - name: an annotation names another Secret in its place
    object:
      metadata: {annotations: {serving.kserve.io/storageSecretName: own}}
      spec: {transformer: null, predictor: {serviceAccountName: null, model: {runtime: null, storage: {key: a}}}}
    expect: {dependencies: [v1/Secret/own]}
  - name: so does the predictor's annotation
    object:
      spec:
        transformer: null
        predictor:
          annotations: {serving.kserve.io/storageSecretName: own}
          model: {runtime: null, storage: {key: a}}
    expect: {dependencies: [v1/Secret/own, v1/ServiceAccount/robot]}
  - name: the references of a canary, the logger and the autoscaler follow
    object:
      spec:
        transformer: null
        predictor:
          model: {runtime: null}
          logger: {storage: {path: 's3://logs'}}
          autoScaling: {metrics: [{external: {authenticationRef: {authenticationRef: {name: metrics}}}}]}
        canary:
          - predictor:
              imagePullSecrets: [{name: pull}]
              model: {runtime: next, storageUri: 'pvc://next/v2', envFrom: [{configMapRef: {name: flags}}]}
    expect:
      dependencies:
        - v1/ServiceAccount/robot
        - v1/ServiceAccount/logger-sa
        - keda.sh/v1alpha1/TriggerAuthentication/metrics
        - v1/Secret/pull
        - v1/ConfigMap/flags
        - v1/PersistentVolumeClaim/next
        - serving.kserve.io/v1alpha1/ServingRuntime/next
  - name: a logger's own ServiceAccount takes the place of the default one
    object:
      spec:
        transformer: null
        predictor: {model: {runtime: null}, logger: {storage: {path: 's3://logs', serviceAccountName: audit}}}
    expect: {dependencies: [v1/ServiceAccount/audit, v1/ServiceAccount/robot]}
  - name: the traffic shows although each member has its own URL
    members:
      ams: {components: {predictor: {url: 'https://ams.example.org', traffic: &all [{revisionName: a, percent: 100}]}}}
      fra: {components: {predictor: {url: 'https://fra.example.org', traffic: *all}}}
    expect: {status: {components: {predictor: {url: null, traffic: *all}}}}
  - name: the model's status is that of the member that failed to load it
    members:
      ams: &loaded {modelStatus: {transitionStatus: UpToDate}, canaryStatuses: [{name: next, ready: true}]}
      fra: &blocked {modelStatus: {transitionStatus: BlockedByFailedLoad}, canaryStatuses: [{name: next, ready: false}]}
    expect: {status: *blocked}
  - name: neither the model nor a canary is ready while a member is silent
    members: {ams: *loaded, fra: null}
    expect: {status: {modelStatus: null, canaryStatuses: [{name: next, ready: false}]}}
