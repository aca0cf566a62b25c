# Follows kubernetes/kudu-operator/controllers/kuducluster_controller.go in hannahvnguyen/kudu, which has no release.
# The first group is that of commit 2b4a7a8, and the second that of commit 2feaea8.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: [kuduoperator.capstone, kuduoperator.cluster], kind: KuduCluster, versions: [v1]}

# Placed whole: the operator deletes and recreates the masters when their number changes.
# Its pods request nothing and refer to no other object.
components:
  - {name: masters, replicas: {path: spec.num-masters}}
  - {name: tservers, replicas: {path: spec.num-tservers}}

# The operator writes no status, so nothing says whether a cluster is healthy. The schema requires both lists.
status:
  union: [kudu-masters, kudu-tservers]
  required: {kudu-masters: [], kudu-tservers: []}
  conditions: false
  observedGeneration: false
