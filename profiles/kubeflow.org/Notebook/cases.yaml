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
  - name: a running one is healthy
    object: {status: {containerState: {running: {}}}}
    expect: {healthy: true}
  - name: a crashing one is not
    object: {status: {containerState: {waiting: {reason: CrashLoopBackOff}}}}
    expect: {healthy: false}
  - name: required fields are there before any member reports
    members:
      ams: null
      fra: null
    expect:
      status: {readyReplicas: 0, conditions: [], containerState: {}}
