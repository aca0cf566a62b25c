# Recorded under Tekton Pipelines' main branch just after v1.15.0 (3ee1745ae), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# The template.
object:
  apiVersion: tekton.dev/v1
  kind: PipelineRun
  metadata: {name: build, namespace: shop, generation: 1, annotations: {resourcetemplate.karmada.io/generation: '1'}}
  spec:
    pipelineSpec: {params: [{name: rev}], tasks: [{name: a, taskSpec: {steps: [{name: s}]}}]}
    timeouts: {pipeline: 30m}
    workspaces: [{name: w, configMap: {name: conf}}]
cases:
  - name: it counts as one, and its workspace's ConfigMap follows
    expect: {replicas: 1, dependencies: [v1/ConfigMap/conf]}
  - name: a Pipeline that it names follows
    object: {spec: &named {pipelineRef: {name: stored}, pipelineSpec: null, timeouts: null, workspaces: null}}
    expect: {dependencies: [tekton.dev/v1/Pipeline/stored]}
  - name: a running one keeps its spec as Tekton wrote it out
    observed:
      spec: &defaulted
        pipelineSpec:
          params: [{name: rev, type: string}]
          tasks: [{name: a, taskSpec: {metadata: {}, spec: null, steps: [{name: s, computeResources: {}}]}}]
        taskRunTemplate: {serviceAccountName: default}
        timeouts: {pipeline: 30m0s}
      status: &running
        startTime: '2026-12-26T11:12:14Z'
        childReferences: &started [{kind: TaskRun, pipelineTaskName: a}]
        conditions: [{type: Succeeded, status: Unknown, reason: Running}]
    expect: {retained: {spec: *defaulted}}
  - name: the template cancels it
    object: {metadata: {annotations: {resourcetemplate.karmada.io/generation: '2'}}, spec: {status: Cancelled}}
    observed:
      metadata: {annotations: {resourcetemplate.karmada.io/generation: '1'}}
      spec: {<<: *defaulted, status: null}
      status: *running
    expect: {retained: {spec: *defaulted}}
  - name: a pending one starts when the template drops its status
    object: {metadata: {annotations: {resourcetemplate.karmada.io/generation: '2'}}}
    observed:
      metadata: {annotations: {resourcetemplate.karmada.io/generation: '1'}}
      spec: {<<: *defaulted, status: PipelineRunPending}
      status: &pending {conditions: [{type: Succeeded, status: Unknown, reason: PipelineRunPending}]}
    expect: {retained: {spec: *defaulted}}
  - name: one that was cancelled in the member stays cancelled
    observed:
      metadata: {generation: 2}
      spec: {<<: *defaulted, status: Cancelled}
      status: &cancelled
        childReferences: *started
        conditions: [{type: Succeeded, status: 'False', reason: Cancelled}]
    expect: {retained: {spec: {<<: *defaulted, status: Cancelled}}}

  - name: it is healthy once it has started a task
    object: {status: *running}
    expect: {healthy: true}
  - name: a pending one is held
    object: {spec: {status: PipelineRunPending}, status: *pending}
    expect: {healthy: true}
  - name: so is a cancelled one, which must not start again elsewhere
    object: {metadata: {generation: 2}, spec: {status: Cancelled}, status: *cancelled}
    expect: {healthy: true}
  - name: it is healthy when it has succeeded
    object:
      status: &succeeded
        startTime: '2026-12-26T11:12:13Z'
        completionTime: '2026-12-26T11:14:53Z'
        conditions: [{type: Succeeded, status: 'True', reason: Succeeded}]
    expect: {healthy: true}
  - name: it is unhealthy when a task has failed
    object:
      status: &failed
        startTime: '2026-12-26T11:12:22Z'
        completionTime: '2026-12-26T11:12:28Z'
        childReferences: *started
        conditions: [{type: Succeeded, status: 'False', reason: Failed}]
    expect: {healthy: false}
  - name: it is unhealthy when it arrived before its Pipeline, since Tekton does not try again
    object: {spec: *named, status: {conditions: [{type: Succeeded, status: 'False', reason: CouldntGetPipeline}]}}
    expect: {healthy: false}

  - name: the template has not ended while a member runs
    members: {ams: *running, fra: *succeeded}
    expect:
      status:
        startTime: '2026-12-26T11:12:13Z'
        completionTime: null
        conditions: [{type: Succeeded, status: Unknown, reason: Running}]
  - name: it has failed if one member has, and ends with the last
    members: {ams: *failed, fra: *succeeded}
    expect:
      status:
        completionTime: '2026-12-26T11:14:53Z'
        conditions: [{type: Succeeded, status: 'False', reason: Failed}]
