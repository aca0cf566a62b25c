apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: SidecarSet
  metadata: {name: sample, generation: 2}
  spec: {containers: [{name: agent}]}
cases:
  - name: it has no replicas
    expect: {replicas: 0, requests: {}}
  - name: counts add up
    members:
      ams: {matchedPods: 3}
      fra: {matchedPods: 2}
    expect:
      status: {matchedPods: 5}
  - name: the required counts are there before any member reports
    members: {ams: null}
    expect:
      status: {matchedPods: 0, updatedPods: 0, readyPods: 0, observedGeneration: null}
  - name: a revision shows only where all agree
    members:
      ams: {updatedPods: 3, updatedReadyPods: 2, latestRevision: a}
      fra: {updatedPods: 1, latestRevision: b}
    expect:
      status: {updatedPods: 4, updatedReadyPods: 2, latestRevision: null}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is healthy when it matches no pod
    object: {status: {matchedPods: 0, updatedPods: 0}}
    expect: {healthy: true}
  - name: and when every matched pod is updated, ready or not
    object: {status: {matchedPods: 4, updatedPods: 4, updatedReadyPods: 1}}
    expect: {healthy: true}
  - name: an update may have one unready pod
    object: {status: {matchedPods: 4, updatedPods: 2, updatedReadyPods: 1}}
    expect: {healthy: true}
  - name: but not two
    object: {status: {matchedPods: 4, updatedPods: 2}}
    expect: {healthy: false}
  - name: a percentage rounds up
    object: {spec: {updateStrategy: {maxUnavailable: 30%}}, status: {matchedPods: 4, updatedPods: 2}}
    expect: {healthy: true}
  - name: a bound that is no percentage allows nothing
    object: {spec: {updateStrategy: {maxUnavailable: some}}, status: {matchedPods: 4, updatedPods: 1}}
    expect: {healthy: false}
  - name: pods that it does not update may stay old
    object: {spec: {updateStrategy: {type: NotUpdate}}, status: {matchedPods: 4, updatedPods: 0, readyPods: 4}}
    expect: {healthy: true}
  - name: so may those of a paused update
    object: {spec: {updateStrategy: {paused: true}}, status: {matchedPods: 4, updatedPods: 1, updatedReadyPods: 1}}
    expect: {healthy: true}
  - name: a status of an older spec is unhealthy
    object: {status: {observedGeneration: 1, matchedPods: 4, updatedPods: 4}}
    expect: {healthy: false}
