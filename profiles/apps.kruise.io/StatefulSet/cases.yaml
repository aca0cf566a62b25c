apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: StatefulSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    volumeClaimTemplates: [{metadata: {name: data}}]
    template:
      spec:
        containers: [{resources: {requests: {cpu: 250m}}}]
        volumes:
          - {name: data, persistentVolumeClaim: {claimName: placeholder}}
          - {name: logs, persistentVolumeClaim: {claimName: logs}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: a volume that a claim template replaces stays behind
    expect:
      dependencies: [v1/PersistentVolumeClaim/logs]
  - name: under OnDelete no pod need be updated
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0, availableReplicas: 4}}
    expect: {healthy: true}
  - name: otherwise all must be
    object: {status: {updatedReplicas: 3, availableReplicas: 4}}
    expect: {healthy: false}
