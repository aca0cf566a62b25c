apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: batch.volcano.sh/v1alpha1
  kind: Job
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    volumes: [{volumeClaimName: data}]
    tasks:
      - {name: train, replicas: 4, minAvailable: 2, template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}}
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
  - name: a failed one is unhealthy
    object: {status: {state: {phase: Failed}}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {state: {phase: Running}}}
    expect: {healthy: true}
  - name: the worst state comes whole
    members:
      ams: {running: 2, state: {phase: Running}}
      fra: {running: 1, state: {phase: Failed, reason: Evicted}}
    expect:
      status: {running: 3, state: {phase: Failed, reason: Evicted}}
