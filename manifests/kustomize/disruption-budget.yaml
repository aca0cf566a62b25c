apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: dragoman}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: dragoman, app.kubernetes.io/instance: dragoman}
