# What `kubectl get clusters -o yaml` prints, cut down to the fields that these policies read.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: ams
  labels: {env: prod}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: fra
  labels: {env: prod}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: lon
  labels: {env: prod}
spec:
  taints:
    - {key: maintenance, effect: NoSchedule}
