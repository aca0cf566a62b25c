apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: CloneSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: its pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: pods behind the partition may stay old
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 50%}}}, status: {updatedReplicas: 2, availableReplicas: 4}}
    expect: {healthy: true}
  - name: v1alpha1 has the partition one level up
    object: {spec: {updateStrategy: {partition: 3}}, status: {updatedReplicas: 1, availableReplicas: 4}}
    expect: {healthy: true}
  - name: without one, all must be updated
    object: {status: {updatedReplicas: 2, availableReplicas: 4}}
    expect: {healthy: false}
  - name: it is unhealthy without a status
    object: {status: null}
    expect: {healthy: false}
  - name: counts add up, and a revision shows only where all agree
    members:
      ams: {replicas: 3, updateRevision: a}
      fra: {replicas: 1, updateRevision: b}
    expect:
      status: {replicas: 4, readyReplicas: 0, updateRevision: null}
