# Items that Karmada keeps from InterpretStatus, with every key that we add. Never change them.
- clusterName: ams
  status: {generation: 1, resourceTemplateGeneration: 1, completions: 400, indexOffset: 0, succeeded: 2, completedIndexes: 0-1}
- clusterName: fra
  status: {generation: 1, resourceTemplateGeneration: 1, completions: 400, indexOffset: 400, succeeded: 1, completedIndexes: '0'}
