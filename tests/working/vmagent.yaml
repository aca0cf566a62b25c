apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAgent
metadata: {name: edge, namespace: work, generation: 1}
spec: {replicaCount: 3, shardCount: 0, resources: {requests: {cpu: 100m}}}
status: {updateStatus: operational, observedGeneration: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vmagent-edge, namespace: work, ownerReferences: [{kind: VMAgent, name: edge}]}
spec: {replicas: 3, template: {spec: {containers: [{name: vmagent, resources: {requests: {cpu: 100m}}}]}}}
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMAgent
metadata: {name: core, namespace: work, generation: 1}
spec: {replicaCount: 2, shardCount: 2, resources: {requests: {cpu: 400m}}}
status: {updateStatus: operational, observedGeneration: 1, shards: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vmagent-core-0, namespace: work, ownerReferences: [{kind: VMAgent, name: core}]}
spec: {replicas: 2, template: {spec: {containers: [{name: vmagent, resources: {requests: {cpu: 400m}}}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vmagent-core-1, namespace: work, ownerReferences: [{kind: VMAgent, name: core}]}
spec: {replicas: 2, template: {spec: {containers: [{name: vmagent, resources: {requests: {cpu: 400m}}}]}}}
