# Items that Karmada keeps from a Deployment's InterpretStatus, in each shape that a release has written. Never change them.
- clusterName: ams
  status: {generation: 1, resourceTemplateGeneration: 1, observedGeneration: 1, replicas: 4, conditions: [{type: Available, status: 'True'}]}
- clusterName: fra
  status: {generation: 1, resourceTemplateGeneration: 1, observedGeneration: 1, replicas: 2, specReplicas: 2, conditions: []}
