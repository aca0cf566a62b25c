# What `dragoman profile infer --kind` needs in the Karmada API server, beside dragoman-diff and dragoman-cluster-proxy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-infer
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
---
# What it needs in each member, beside dragoman-read-copies.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-read-examples
rules:
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets]
    verbs: [list]
  # Add the kinds that your kind names, such as its sources, for it to learn which of those must follow.
  # Add secrets for it to learn which of those the operator makes. It asks only for their metadata, but the right shows all.
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, pods, serviceaccounts, services]
    verbs: [list]
