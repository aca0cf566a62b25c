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
  - name: it does not print Complete while a member runs
    members:
      ams: &complete {conditions: [{type: Complete, status: 'True'}]}
      fra: {jobsStatus: [{name: node, active: 1}]}
    expect: {status: {conditions: []}}
  - name: it prints Complete once every member is, though one was suspended before
    members:
      ams: *complete
      fra: {conditions: [{type: Suspended, status: 'False'}, {type: Complete, status: 'True'}]}
    expect: {status: {conditions: [{type: Suspended}, {type: Complete, status: 'True'}]}}
  - name: it prints Failed when one member has
    members:
      ams: {conditions: [{type: Failed, status: 'True'}]}
      fra: *complete
      lon: {conditions: [{type: Suspended, status: 'True'}]}
    expect: {status: {conditions: [{type: Suspended}, {type: Failed, status: 'True'}]}}
  - name: the patches for its nodes place them, and a later one wins
    object:
      spec:
        runtimePatches:
          - manager: example.org/first
            trainingRuntimeSpec:
              template:
                spec:
                  replicatedJobs:
                    - name: node
                      template: {spec: {template: {spec: {nodeSelector: {pool: a, zone: x}, tolerations: [{key: a}]}}}}
          - {manager: example.org/empty}
          - manager: example.org/last
            trainingRuntimeSpec:
              template:
                spec:
                  replicatedJobs:
                    - name: node
                      template: {spec: {template: {spec: {nodeSelector: {pool: b}, tolerations: [{key: b}]}}}}
                    - name: model-initializer
                      template: {spec: {template: {spec: {nodeSelector: {pool: c}, serviceAccountName: loader}}}}
    expect:
      dependencies: [v1/Secret/token, v1/ServiceAccount/loader]
      components:
        node:
          replicas: 4
          requests: {example.org/gpu: '2'}
          nodes: {nodeSelector: {pool: b, zone: x}, tolerations: [{key: b}]}
  - name: the overrides of Trainer 2.1 do the same
    object:
      spec:
        podTemplateOverrides:
          - {targetJobs: [{name: node}], spec: {nodeSelector: {pool: b}}}
          - {targetJobs: [{name: model-initializer}], spec: {nodeSelector: {pool: c}, serviceAccountName: loader}}
    expect: &overridden
      dependencies: [v1/Secret/token, v1/ServiceAccount/loader]
      components: {node: {replicas: 4, requests: {example.org/gpu: '2'}, nodes: {nodeSelector: {pool: b}}}}
  - name: so do those of Trainer 2.0
    object:
      spec: {podSpecOverrides: [{targetJobs: [{name: node}], nodeSelector: {pool: b}, serviceAccountName: loader}]}
    expect: *overridden

  - name: Kueue's patch stays, and one that the template has dropped goes
    observed: {spec: {runtimePatches: [{manager: example.org/team}, {manager: kueue.x-k8s.io/manager}]}}
    expect: {retained: {spec: {runtimePatches: [{manager: kueue.x-k8s.io/manager}]}}}
  - name: a queued job keeps the overrides that an older Kueue appended
    object: {metadata: {labels: {kueue.x-k8s.io/queue-name: team}}}
    observed: &overridden {spec: {podTemplateOverrides: [{targetJobs: [{name: node}]}]}}
    expect: {retained: *overridden}
  - name: a job that is not queued does not
    observed: *overridden
    expect: {retained: {}}
  - name: it can be suspended after an edit that the member would refuse
    object: {spec: {suspend: true, trainer: {image: new}}}
    observed: {spec: {suspend: false, trainer: {image: old}}}
    expect: {retained: {spec: {trainer: {image: old}}}}
