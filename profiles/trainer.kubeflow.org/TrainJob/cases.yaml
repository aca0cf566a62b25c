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
  - name: a running one is healthy
    object: {status: {jobsStatus: [{name: node, active: 1}]}}
    expect: {healthy: true}
  - name: a failed one is not
    object: {status: {conditions: [{type: Failed, status: 'True'}]}}
    expect: {healthy: false}
  - name: jobs add up by name
    members:
      ams: {jobsStatus: [{name: node, active: 1}]}
      fra: {jobsStatus: [{name: node, active: 1}]}
    expect:
      status: {jobsStatus: [{name: node, active: 2}]}
