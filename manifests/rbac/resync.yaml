# What `dragoman resync` needs in the Karmada API server, beside the role dragoman-diff or dragoman-register.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-resync
rules:
  # This lets its holder change any part of these templates. Add your other registered kinds, and never `*`.
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets, replicasets]
    verbs: [patch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [patch]
