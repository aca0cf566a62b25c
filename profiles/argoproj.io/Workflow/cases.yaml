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
  - name: a failed one is unhealthy
    object: {status: {phase: Failed}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {phase: Running}}
    expect: {healthy: true}
