apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: [kuduoperator.capstone, kuduoperator.cluster], kind: KuduCluster, versions: [v1]}

# Placed whole: the operator deletes and recreates the masters when their number changes.
components:
  - {name: masters, replicas: {path: spec.num-masters}}
  - {name: tservers, replicas: {path: spec.num-tservers}}

# The operator writes no conditions, so nothing says whether a cluster is healthy.
status:
  union: [kudu-masters, kudu-tservers]
  required: {kudu-masters: [], kudu-tservers: []}
  conditions: false
  observedGeneration: false
