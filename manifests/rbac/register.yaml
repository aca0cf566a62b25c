# What `dragoman register --apply` needs in the Karmada API server.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-register
rules:
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpreterwebhookconfigurations]
    resourceNames: [dragoman]
    verbs: [get, create, patch]
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [list]
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpretercustomizations, resourceinterpreterwebhookconfigurations]
    verbs: [list]
  # This would let its holder read the Secrets inside Works. Dragoman lists only their metadata, and gets no such Work.
  - apiGroups: [work.karmada.io]
    resources: [works]
    verbs: [get, list]
  # For pending Lazy policies, and for the clusters to which a workload could spread.
  - apiGroups: [policy.karmada.io]
    resources: [propagationpolicies, clusterpropagationpolicies]
    verbs: [list]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list]
  # Through its status subresource, a template of any kind can be read. Secrets have none.
  # A status is patched only when its kind is withdrawn.
  - apiGroups: ["*"]
    resources: ["*/status"]
    verbs: [get, patch]
