# What `dragoman diff` needs in the Karmada API server. `--members` also needs two roles in explain.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-diff
rules:
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpreterwebhookconfigurations]
    resourceNames: [dragoman]
    verbs: [get]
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
  - apiGroups: ["*"]
    resources: ["*/status"]
    verbs: [get]
