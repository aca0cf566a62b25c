apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: tekton.dev/v1
  kind: PipelineRun
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {pipelineRef: {name: build}}
cases:
  - name: it counts as one, on the nodes of its pod template
    object: {spec: {taskRunTemplate: {podTemplate: {nodeSelector: {pool: ci}}}}}
    expect: {replicas: 1, nodes: {nodeSelector: {pool: ci}}}
  - name: its Pipeline, accounts, workspaces and pod templates give dependencies, and a claim template none
    object:
      spec:
        taskRunTemplate: {serviceAccountName: robot, podTemplate: {imagePullSecrets: [{name: pull}]}}
        taskRunSpecs:
          - {serviceAccountName: deployer, podTemplate: {env: [{valueFrom: {secretKeyRef: {name: token}}}]}}
        workspaces:
          - {name: keys, subPath: ssh, secret: {secretName: keys}}
          - {name: cache, persistentVolumeClaim: {claimName: cache}}
          - {name: scratch, volumeClaimTemplate: {metadata: {name: scratch}}}
    expect:
      dependencies: [tekton.dev/v1/Pipeline/build, v1/ServiceAccount/robot, v1/ServiceAccount/deployer,
        v1/Secret/pull, v1/Secret/token, v1/Secret/keys, v1/PersistentVolumeClaim/cache]
  - name: an embedded pipeline brings its Tasks, but no remote, cluster-wide or custom one
    object:
      spec:
        pipelineRef: null
        pipelineSpec:
          tasks:
            - taskRef: {name: clone}
            - taskRef: {name: remote, resolver: git}
            - taskRef: {name: global, kind: ClusterTask}
            - taskRef: {name: custom, kind: Task, apiVersion: example.org/v1}
          finally:
            - taskSpec:
                steps: [{ref: {name: report}}, {envFrom: [{secretRef: {name: chat}}]}]
                volumes: [{name: text, configMap: {name: text}}]
    expect:
      dependencies: [tekton.dev/v1/Task/clone, tekton.dev/v1beta1/StepAction/report, v1/Secret/chat, v1/ConfigMap/text]
  - name: the older version has other field names, and a Pipeline of its own version
    object:
      apiVersion: tekton.dev/v1beta1
      spec:
        serviceAccountName: robot
        podTemplate: {imagePullSecrets: [{name: pull}]}
        taskRunSpecs: [{taskServiceAccountName: deployer}]
    expect:
      dependencies:
        [tekton.dev/v1beta1/Pipeline/build, v1/ServiceAccount/robot, v1/ServiceAccount/deployer, v1/Secret/pull]
  - name: the defaults of its creation stay, and a cancellation gets through
    object: {spec: {status: Cancelled, taskRunTemplate: {podTemplate: {env: [{name: A}]}}}}
    observed:
      spec:
        status: null
        timeouts: {pipeline: 1h0m0s}
        taskRunTemplate: &defaulted {podTemplate: {env: [{name: A}, {name: PROXY}]}}
    expect: {retained: {spec: {timeouts: {pipeline: 1h0m0s}, taskRunTemplate: *defaulted}}}
  - name: so it does after an edit that the member would refuse
    object: {spec: {status: Cancelled, params: [{name: rev, value: new}], workspaces: [{name: added}]}}
    observed: {spec: {status: null, params: &params [{name: rev, value: old}], workspaces: null}}
    expect: {retained: {spec: {params: *params, workspaces: null}}}
  - name: a cancellation that was made in the member stays
    observed: {spec: {status: Cancelled}}
    expect: {retained: {spec: {status: Cancelled}}}
  - name: a run that has ended is not cancelled
    object: {spec: {status: Cancelled}}
    observed: {spec: {status: null}, status: {conditions: [{type: Succeeded, status: 'True'}]}}
    expect: {retained: {spec: {status: null}}}
  - name: one that was started in the member is not made pending again
    object: {spec: {status: PipelineRunPending}}
    observed: {spec: {status: null}}
    expect: {retained: {spec: {status: null}}}
  - name: the template starts a run that it made pending
    observed:
      metadata:
        managedFields:
          - manager: karmada-controller-manager
            operation: Update
            apiVersion: tekton.dev/v1
            fieldsV1: {f:spec: {f:status: {}}}
      spec: {status: PipelineRunPending}
    expect: {retained: {}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: and until it has started a task
    object: {status: {conditions: [{type: Succeeded, status: Unknown, reason: ResolvingPipelineRef}]}}
    expect: {healthy: false}
  - name: one that runs is healthy
    object: {status: {childReferences: [{name: a}], conditions: [{type: Succeeded, status: Unknown, reason: Running}]}}
    expect: {healthy: true}
  - name: so is one that succeeded
    object: {status: {conditions: [{type: Succeeded, status: 'True', reason: Completed}]}}
    expect: {healthy: true}
  - name: a failed one is not
    object: {status: {childReferences: [{name: a}], conditions: [{type: Succeeded, status: 'False', reason: Failed}]}}
    expect: {healthy: false}
  - name: one whose task was cancelled is not run again
    object: {status: {conditions: [{type: Succeeded, status: 'False', reason: Cancelled}]}}
    expect: {healthy: true}
  - name: a pending one is held
    object: {spec: {status: PipelineRunPending}}
    expect: {healthy: true}
  - name: so is one that was stopped
    object: {spec: {status: StoppedRunFinally}, status: {conditions: [{type: Succeeded, status: 'False'}]}}
    expect: {healthy: true}
  - name: a lone member's status is the run's
    members:
      ams: &done
        startTime: '2026-03-01T10:00:00Z'
        completionTime: '2026-03-01T10:05:00Z'
        childReferences: [{name: a}]
        results: [{name: digest, value: abc}]
        conditions: [{type: Succeeded, status: 'True', reason: Succeeded}]
    expect:
      status:
        completionTime: '2026-03-01T10:05:00Z'
        childReferences: [{name: a}]
        results: [{name: digest, value: abc}]
        conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: ams}]
  - name: it has not ended while a member is silent
    members: {ams: *done, fra: null}
    expect:
      status:
        completionTime: null
        conditions: [{type: Succeeded, status: Unknown, reason: NotReported, message: waiting for fra}]
  - name: one member's failure fails it
    members:
      ams: *done
      fra:
        startTime: '2026-03-01T09:59:00Z'
        completionTime: '2026-03-01T10:09:00Z'
        conditions: [{type: Succeeded, status: 'False', reason: Failed}]
    expect:
      status:
        startTime: '2026-03-01T09:59:00Z'
        completionTime: '2026-03-01T10:09:00Z'
        results: null
        conditions: [{type: Succeeded, status: 'False', reason: Failed, message: fra}]
