apiVersion: k8s.mariadb.com/v1alpha1
kind: MariaDB
metadata: {name: ledger, namespace: work, generation: 1}
spec: {replicas: 2, resources: {requests: {cpu: 500m, memory: 1Gi}}, connection: {secretName: ledger-url}}
status: {replicas: 2, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger, namespace: work, ownerReferences: [{kind: MariaDB, name: ledger}]}
spec: {replicas: 2, template: {spec: {containers: [{name: mariadb, resources: {requests: {cpu: 500m, memory: 1Gi}}}]}}, volumeClaimTemplates: [{}]}
---
apiVersion: v1
kind: Secret
metadata: {name: ledger-url, namespace: work, ownerReferences: [{kind: MariaDB, name: ledger}]}
