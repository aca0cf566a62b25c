apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: batch.volcano.sh/v1alpha1
  kind: Job
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    volumes: [{volumeClaimName: data}]
    tasks:
      - {name: train, replicas: 4, minAvailable: 2,
         template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
      - {replicas: 1}
cases:
  - name: a task counts its replicas, and not its minimum
    expect:
      components:
        train: {replicas: 4, requests: {cpu: 250m}}
        task-1: 1
  - name: claims and the pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/PersistentVolumeClaim/data]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: one that waits in its queue is unhealthy
    object: {status: {state: {phase: Pending}}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {state: {phase: Running}}}
    expect: {healthy: true}
  - name: a scale-up is healthy while it has its minimum
    object: {status: {minAvailable: 2, running: 2, pending: 3, state: {phase: Running}}}
    expect: {healthy: true}
  - name: one that has fallen below its minimum is unhealthy
    object: {status: {minAvailable: 2, running: 1, pending: 4, state: {phase: Pending}}}
    expect: {healthy: false}
  - name: a restarting one is unhealthy
    object: {status: {state: {phase: Restarting}}}
    expect: {healthy: false}
  - name: one scaled to zero is healthy without a status
    object: {spec: {tasks: [{name: train, replicas: 0}]}}
    expect: {healthy: true}
  - name: one scaled to zero is healthy with a status
    object: {spec: {tasks: [{name: train, replicas: 0}]}, status: {state: {phase: Pending}}}
    expect: {healthy: true}
  - name: one that its user suspended is healthy
    object:
      spec: {policies: [{event: PodFailed, action: TerminateJob}]}
      status: {state: {phase: Aborted}}
    expect: {healthy: true}
  - name: one that its policy aborted is unhealthy
    object:
      spec: {policies: [{event: PodEvicted, action: AbortJob}]}
      status: {state: {phase: Aborted}}
    expect: {healthy: false}
  - name: one that a task's policy terminated is unhealthy
    object:
      spec: {tasks: [{replicas: 1, policies: [{event: PodFailed, action: TerminateJob}]}]}
      status: {state: {phase: Terminated}}
    expect: {healthy: false}
  - name: a failed one is unhealthy
    object: {status: {state: {phase: Failed}}}
    expect: {healthy: false}
  - name: a completed one is healthy
    object: {status: {state: {phase: Completed}}}
    expect: {healthy: true}
  - name: the worst state comes whole
    members:
      ams: {running: 2, state: {phase: Running}}
      fra: {running: 1, state: {phase: Failed, reason: Evicted}}
    expect:
      status: {running: 3, state: {phase: Failed, reason: Evicted}}
  - name: the defaults of its creation stay, a made-up task name included
    object: {spec: {plugins: {mpi: []}, tasks: [{replicas: 2}]}}
    observed:
      spec:
        queue: default
        minAvailable: 2
        plugins: {ssh: [], svc: []}
        tasks: [{name: default0, replicas: 2, minAvailable: 2, maxRetry: 3}]
    expect:
      retained:
        spec:
          queue: default
          minAvailable: 2
          plugins: {ssh: [], svc: []}
          tasks: [{name: default0, replicas: 2, minAvailable: 2, maxRetry: 3}]
  - name: a task that is scaled down loses a defaulted minimum that it no longer reaches
    object: {spec: {minAvailable: 1, tasks: [{name: train, replicas: 1}]}}
    observed: {spec: {minAvailable: 4, tasks: [{name: train, replicas: 4, minAvailable: 4, maxRetry: 3}]}}
    expect:
      retained: {spec: {tasks: [{name: train, replicas: 1, maxRetry: 3}]}}
  - name: it can be scaled to nothing after an edit that the member would refuse
    object: {spec: {queue: new, minAvailable: 0, tasks: [{name: a, replicas: 0, template: {spec: {hostname: new}}}]}}
    observed: {spec: {queue: old, tasks: [{name: a, replicas: 2, template: {spec: {hostname: old}}}]}}
    expect: {retained: {spec: {queue: old, tasks: [{name: a, replicas: 0, template: {spec: {hostname: old}}}]}}}
  - name: a task without replicas has no pods
    object: {spec: {tasks: [{name: spare}]}}
    expect: {components: {spare: 0}}
  - name: and the other tasks keep theirs
    object: {spec: {minAvailable: 1, tasks: [{name: a, replicas: 1}, {name: b, replicas: 2}]}}
    observed: {spec: {tasks: [{name: a, replicas: 4, minAvailable: 4}, {name: b, replicas: 2, minAvailable: 2}]}}
    expect: {retained: {spec: {tasks: [{name: a, replicas: 1}, {name: b, replicas: 2, minAvailable: 2}]}}}
  - name: a stated 0 keeps the default that replaced it
    object: {spec: {minAvailable: 0, maxRetry: 0, tasks: [{name: train, replicas: 2, maxRetry: 0}]}}
    observed: {spec: {minAvailable: 2, maxRetry: 3, tasks: [{name: train, replicas: 2, maxRetry: 3}]}}
    expect:
      retained: {spec: {minAvailable: 2, maxRetry: 3, tasks: [{name: train, replicas: 2, maxRetry: 3}]}}
  - name: it does not run while a member is silent
    object: {status: {state: {phase: Running}}}
    members: {ams: {running: 2, state: {phase: Running}}, fra: null}
    expect: {status: {running: 2, state: {phase: Pending}}}
  - name: it has completed when every member has
    members: {ams: {succeeded: 2, state: {phase: Completed}}, fra: {succeeded: 1, state: {phase: Completed}}}
    expect: {status: {succeeded: 3, state: {phase: Completed}}}
