apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: trainer.kubeflow.org/v1alpha1
  kind: TrainJob
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    runtimeRef: {name: torch}
    trainer: {numNodes: 4, resourcesPerNode: {limits: {example.org/gpu: 2}}}
    initializer: {model: {secretRef: {name: token}}}
cases:
  - name: its nodes are one component
    expect:
      components:
        node: {replicas: 4, requests: {example.org/gpu: '2'}}
  - name: a cluster runtime does not follow
    expect:
      dependencies: [v1/Secret/token]
  - name: a namespaced one does
    object: {spec: {runtimeRef: {kind: TrainingRuntime}}}
    expect:
      dependencies: [v1/Secret/token, trainer.kubeflow.org/v1alpha1/TrainingRuntime/torch]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy while its pods are pending
    object: {status: {jobsStatus: [{name: node, active: 1, ready: 0}]}}
    expect: {healthy: false}
  - name: it is healthy while an initializer runs
    object: {status: {jobsStatus: [{name: model-initializer, active: 1, ready: 1}, {name: node, ready: 0}]}}
    expect: {healthy: true}
  - name: it is unhealthy when its nodes do not start after that
    object: {status: {jobsStatus: [{name: model-initializer, succeeded: 1}, {name: node, active: 1, ready: 0}]}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {jobsStatus: [{name: node, active: 1, ready: 1}]}}
    expect: {healthy: true}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {conditions: [{type: Suspended, status: 'True'}]}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object: {status: {conditions: [{type: Suspended, status: 'False'}]}}
    expect: {healthy: false}
  - name: a failed one is unhealthy, though a Job is still ready
    object: {status: {jobsStatus: [{name: node, ready: 1}], conditions: [{type: Failed, status: 'True'}]}}
    expect: {healthy: false}
  - name: a complete one is healthy
    object: {status: {conditions: [{type: Complete, status: 'True'}]}}
    expect: {healthy: true}
  - name: jobs add up by name
    members:
      ams: {jobsStatus: [{name: node, active: 1}]}
      fra: {jobsStatus: [{name: node, active: 1}]}
    expect:
      status: {jobsStatus: [{name: node, active: 2}]}
