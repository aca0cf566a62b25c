apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    volumeClaimTemplates: [{metadata: {name: work}}]
    volumes: [{name: keys, secret: {secretName: keys}}]
    templates:
      - container: {envFrom: [{configMapRef: {name: settings}}]}
      - steps: [[{templateRef: {name: shared}}, {templateRef: {name: global, clusterScope: true}}]]
cases:
  - name: volumes, steps and templates give dependencies, and claim templates none
    expect:
      dependencies: [v1/Secret/keys, v1/ConfigMap/settings, argoproj.io/v1alpha1/WorkflowTemplate/shared]
  - name: an unset parallelism stays unset
    share: 1
    expect: {replicas: 1, revised: {}}
  - name: a set one is divided
    object: {spec: {parallelism: 6}}
    share: 2
    expect: {replicas: 6, revised: {spec: {parallelism: 2}}}
  - name: the member keeps its status
    observed: {status: {phase: Running}}
    expect: {retained: {status: {phase: Running}}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: one that waits for a lock or a claim is unhealthy
    object: {status: {phase: Pending}}
    expect: {healthy: false}
  - name: so is one whose first pod is pending
    object: {status: {phase: Running, progress: 0/1, nodes: {a: {type: Steps, phase: Running}, b: {type: Pod, phase: Pending}}}}
    expect: {healthy: false}
  - name: one whose pod runs is healthy
    object: {status: {phase: Running, progress: 0/1, conditions: [{type: PodRunning, status: 'True'}]}}
    expect: {healthy: true}
  - name: it stays healthy between steps
    object: {status: {phase: Running, progress: 10/11, conditions: [{type: PodRunning, status: 'False'}]}}
    expect: {healthy: true}
  - name: and while it waits to retry
    object: {status: {phase: Running, progress: 0/1, nodes: {a: {type: Retry, phase: Running}, b: {type: Pod, phase: Failed}}}}
    expect: {healthy: true}
  - name: a first step that waits for approval is healthy
    object: {status: {phase: Running, progress: 0/1, nodes: {a: {type: Suspend, phase: Running}}}}
    expect: {healthy: true}
  - name: one that succeeded is healthy
    object: {status: {phase: Succeeded}}
    expect: {healthy: true}
  - name: a failed one is unhealthy
    object: {status: {phase: Failed, progress: 1/2}}
    expect: {healthy: false}
  - name: so is one that met an error
    object: {status: {phase: Error}}
    expect: {healthy: false}
  - name: a suspended one is held, without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: and with one
    object: {spec: {suspend: true}, status: {phase: Running, progress: 0/0}}
    expect: {healthy: true}
  - name: one that was shut down is held
    object: {spec: {shutdown: Terminate}, status: {phase: Failed}}
    expect: {healthy: true}
  - name: a parallelism of 0 holds it
    object: {spec: {parallelism: 0}}
    expect: {healthy: true}
