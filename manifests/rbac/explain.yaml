# What `dragoman explain` needs in the Karmada API server.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-explain
rules:
  # It lists a namespace's bindings only for a dependency that is given by a selector.
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings]
    verbs: [get, list]
  - apiGroups: [work.karmada.io]
    resources: [clusterresourcebindings]
    verbs: [get]
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpretercustomizations, resourceinterpreterwebhookconfigurations]
    verbs: [list]
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpreterwebhookconfigurations]
    resourceNames: [dragoman]
    verbs: [get]
  # This would let its holder read the Secrets inside Works. Dragoman gets no such Work.
  - apiGroups: [work.karmada.io]
    resources: [works]
    verbs: [get, list]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # Through its status subresource, an object of any kind can be read. Secrets have none.
  - apiGroups: ["*"]
    resources: ["*/status"]
    verbs: [get]
  # The usual dependencies that have no status. Add any other such kind that you propagate.
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts]
    verbs: [get]
---
# For `explain` and `diff --members` to reach the members. Karmada impersonates only the users and groups that a
# ClusterRoleBinding of such a role names, so this one is apart, to be bound to your groups as well as to you.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-cluster-proxy
rules:
  - apiGroups: [cluster.karmada.io]
    resources: [clusters/proxy]
    verbs: [get]
---
# What those two commands need in each member.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dragoman-read-copies
rules:
  - apiGroups: ["*"]
    resources: ["*/status"]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts]
    verbs: [get]
