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

healthy: status.matchedPods == 0 || status.?updatedPods.orValue(0) >= status.matchedPods
