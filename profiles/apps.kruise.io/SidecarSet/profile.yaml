apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: SidecarSet, versions: [v1beta1, v1alpha1]}

# It runs no pods of its own. It is also cluster-scoped, so the ConfigMaps and Secrets that it
# names lie in the namespaces of the pods that it is injected into, and cannot follow it.
replicas: 0

status:
  count: [matchedPods, updatedPods, readyPods, updatedReadyPods]
  same: latestRevision
  required: {matchedPods: 0, updatedPods: 0, readyPods: 0}
  conditions: false

# Health follows pkg/controller/sidecarset/sidecarset_strategy.go in Kruise v1.9.0. Pods may stay old for good, since
# only an image can change in place. So an update is judged by its updated pods that are unready, as the controller
# judges it. Once all are updated, readiness is the concern of the pods' own workloads.
healthy: >-
  status.?updatedPods.orValue(0) >= status.matchedPods ||
  status.matchedPods - status.?updatedPods.orValue(0) + status.?updatedReadyPods.orValue(0) >=
    availabilityFloor(status.matchedPods, spec.?updateStrategy, {'roundUp': true})
