apiVersion: game.kruise.io/v1alpha1
kind: GameServerSet
metadata: {name: lobby, namespace: work, generation: 1}
spec: {replicas: 2, gameServerTemplate: {spec: {containers: [{name: game, resources: {requests: {cpu: 250m}}}]}}}
status: {observedGeneration: 1, replicas: 2, currentReplicas: 2, readyReplicas: 2, availableReplicas: 2}
---
apiVersion: game.kruise.io/v1alpha1
kind: GameServerSet
metadata: {name: arena, namespace: work, generation: 1}
spec: {replicas: 5, gameServerTemplate: {spec: {containers: [{name: game, resources: {requests: {cpu: 250m}}}]}}}
status: {observedGeneration: 1, replicas: 5, currentReplicas: 5, readyReplicas: 5, availableReplicas: 5}
