apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata: {name: login, namespace: work, generation: 1}
spec: {encryptedData: {password: sealed}}
status: {observedGeneration: 1, conditions: [{type: Synced, status: 'True'}]}
