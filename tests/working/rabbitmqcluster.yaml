apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: orders, namespace: work, generation: 1}
spec: {replicas: 3, resources: {requests: {cpu: 500m, memory: 1Gi}}}
status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: 'True'}, {type: ClusterAvailable, status: 'True'}, {type: NoWarnings, status: 'False'}, {type: ReconcileSuccess, status: 'True'}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: orders-server, namespace: work, ownerReferences: [{kind: RabbitmqCluster, name: orders}]}
spec: {replicas: 3, template: {spec: {containers: [{name: rabbitmq, resources: {requests: {cpu: 500m, memory: 1Gi}}}]}}, volumeClaimTemplates: [{}]}
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: events, namespace: work, generation: 1}
spec: {replicas: 1, resources: {requests: {cpu: '1', memory: 2Gi}}}
status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: 'True'}, {type: ClusterAvailable, status: 'True'}, {type: NoWarnings, status: 'False'}, {type: ReconcileSuccess, status: 'True'}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: events-server, namespace: work, ownerReferences: [{kind: RabbitmqCluster, name: events}]}
spec: {replicas: 1, template: {spec: {containers: [{name: rabbitmq, resources: {requests: {cpu: '1', memory: 2Gi}}}]}}, volumeClaimTemplates: [{}]}
