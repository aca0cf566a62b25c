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
  - name: the required counts are there before any member reports
    members: {ams: null}
    expect:
      status: {replicas: 0, currentReplicas: 0, volumeClaims: null, observedGeneration: null}
  - name: resized claims add up by the name of their template
    members:
      ams:
        volumeClaims:
          - {volumeClaimName: data, compatibleReplicas: 2, compatibleReadyReplicas: 1}
          - {volumeClaimName: wal, compatibleReplicas: 2, compatibleReadyReplicas: 2}
      fra:
        volumeClaims:
          - {volumeClaimName: wal, compatibleReplicas: 2, compatibleReadyReplicas: 2}
          - {volumeClaimName: data, compatibleReplicas: 0, compatibleReadyReplicas: 0}
    expect:
      status:
        volumeClaims:
          - {volumeClaimName: data, compatibleReplicas: 2, compatibleReadyReplicas: 1}
          - {volumeClaimName: wal, compatibleReplicas: 4, compatibleReadyReplicas: 4}
  - name: one member's failure to create a pod shows
    members:
      ams: {replicas: 2, conditions: []}
      fra: {replicas: 0, conditions: [{type: FailedCreatePod, status: 'True'}]}
    expect:
      status: {conditions: [{type: FailedCreatePod, status: 'True'}]}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every pod
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, updatedReplicas: 4, availableReplicas: 3}}
    expect: {healthy: false}
  - name: it is healthy once they serve
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, updatedReplicas: 4, availableReplicas: 4}}
    expect: {healthy: true}
  - name: an update may lack one pod
    object: {status: {updatedReplicas: 1, availableReplicas: 3}}
    expect: {healthy: true}
  - name: but not two
    object: {status: {updatedReplicas: 1, availableReplicas: 2}}
    expect: {healthy: false}
  - name: its own maxUnavailable sets the floor
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}, status: {availableReplicas: 2}}
    expect: {healthy: true}
  - name: a percentage rounds down
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 40%}}}, status: {availableReplicas: 2}}
    expect: {healthy: false}
  - name: but to no less than 1
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}}, status: {availableReplicas: 3}}
    expect: {healthy: true}
  - name: a bound that is no percentage allows nothing
    object: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: some}}}, status: {availableReplicas: 3}}
    expect: {healthy: false}
  - name: a single pod must serve
    object: {spec: {replicas: 1}, status: {updatedReplicas: 1, availableReplicas: 0}}
    expect: {healthy: false}
  - name: a paused update is healthy while its pods serve
    object:
      spec: {updateStrategy: {rollingUpdate: {paused: true}}}
      status: {updatedReplicas: 1, availableReplicas: 4}
    expect: {healthy: true}
  - name: and not when they do not
    object:
      spec: {updateStrategy: {rollingUpdate: {paused: true}}}
      status: {updatedReplicas: 1, availableReplicas: 1}
    expect: {healthy: false}
  - name: under OnDelete no pod need be updated
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0, availableReplicas: 4}}
    expect: {healthy: true}
  - name: but all must serve
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0, availableReplicas: 3}}
    expect: {healthy: false}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: 1, replicas: 4}}
    expect: {healthy: true}
