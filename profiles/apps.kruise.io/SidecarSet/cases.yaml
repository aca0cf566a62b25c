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
  - name: it is healthy when every matched pod is updated
    object: {status: {matchedPods: 2, updatedPods: 2}}
    expect: {healthy: true}
  - name: and not before
    object: {status: {matchedPods: 2, updatedPods: 1}}
    expect: {healthy: false}
  - name: counts add up
    members:
      ams: {matchedPods: 3}
      fra: {matchedPods: 2}
    expect:
      status: {matchedPods: 5}
