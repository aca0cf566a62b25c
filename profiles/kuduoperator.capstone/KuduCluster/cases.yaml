apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kuduoperator.capstone/v1
  kind: KuduCluster
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {num-masters: 3, num-tservers: 5}
cases:
  - name: masters and tablet servers are components
    expect:
      components:
        masters: 3
        tservers: 5
  - name: in the later group too
    object: {apiVersion: kuduoperator.cluster/v1}
    expect:
      components:
        masters: 3
        tservers: 5
  - name: it is never resized
    share: 1
    expect: {revised: {refusal: does not offer ReviseReplica}}
  - name: both lists are always written
    members:
      ams: {kudu-masters: [a]}
      fra: null
    expect:
      status: {kudu-masters: [a], kudu-tservers: []}
  - name: its health is left to Karmada, since the operator reports none
    expect: {healthy: {refusal: does not offer InterpretHealth}}
