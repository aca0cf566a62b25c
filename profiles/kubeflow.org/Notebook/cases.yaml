apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kubeflow.org/v1
  kind: Notebook
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: it is one pod
    expect: {replicas: 1, requests: {cpu: 250m}}
  - name: its pod's references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy while its container is created
    object: {status: {readyReplicas: 0, containerState: {waiting: {reason: ContainerCreating}}}}
    expect: {healthy: false}
  - name: it is unhealthy until its pod is ready
    object: {status: {readyReplicas: 0, containerState: {running: {}}}}
    expect: {healthy: false}
  - name: a ready one is healthy
    object: {status: {readyReplicas: 1, containerState: {running: {}}}}
    expect: {healthy: true}
  - name: a ready one is healthy when its container has another name
    object: {status: {readyReplicas: 1, containerState: {}}}
    expect: {healthy: true}
  - name: a crashing one is unhealthy
    object: {status: {readyReplicas: 0, containerState: {waiting: {reason: CrashLoopBackOff}}}}
    expect: {healthy: false}
  - name: one whose server has exited is unhealthy
    object: {status: {readyReplicas: 0, containerState: {terminated: {reason: Completed, exitCode: 0}}}}
    expect: {healthy: false}
  - name: a stopped one is healthy without a status
    object: {metadata: {annotations: {kubeflow-resource-stopped: '2026-05-01T10:00:00Z'}}}
    expect: {healthy: true}
  - name: a stopped one is healthy with a status
    object:
      metadata: {annotations: {kubeflow-resource-stopped: '2026-05-01T10:00:00Z'}}
      status: {readyReplicas: 0, containerState: {}}
    expect: {healthy: true}
  - name: another annotation does not hold it
    object: {metadata: {annotations: {owner: ada}}, status: {readyReplicas: 0, containerState: {}}}
    expect: {healthy: false}
  - name: required fields are there before any member reports
    members:
      ams: null
      fra: null
    expect:
      status: {readyReplicas: 0, conditions: [], containerState: {}}
  - name: a stopped one still counts, so that it stays with its claims
    object: {metadata: {annotations: {kubeflow-resource-stopped: '2026-05-01T10:00:00Z'}}}
    expect: {replicas: 1}
  - name: it runs once every member does
    object: {status: {containerState: {waiting: {reason: ContainerCreating}}}}
    members:
      ams: &running {readyReplicas: 1, containerState: {running: {startedAt: '2026-05-01T10:00:00Z'}}}
      fra: {readyReplicas: 1, containerState: {running: {startedAt: '2026-05-01T11:00:00Z'}}}
    expect:
      status: {readyReplicas: 2, containerState: {waiting: null, running: {startedAt: '2026-05-01T11:00:00Z'}}}
  - name: it does not run while a member is silent
    object: {status: *running}
    members: {ams: *running, fra: null}
    expect: {status: {containerState: {running: null}}}
  - name: the state is one member's, and never a mixture
    members:
      ams: *running
      fra: {containerState: {waiting: {reason: ContainerCreating}}}
      lon: {containerState: {waiting: {reason: ErrImagePull, message: no such image}}}
      par: {containerState: {terminated: {exitCode: 1}}}
    expect:
      status: {containerState: {running: null, terminated: null, waiting: {reason: ContainerCreating, message: null}}}
