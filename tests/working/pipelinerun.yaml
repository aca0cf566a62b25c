apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: done, namespace: work, generation: 1}
spec: {pipelineRef: {name: release}}
status: {startTime: '2026-01-05T09:00:00Z', conditions: [{type: Succeeded, status: 'True'}]}
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: running, namespace: work, generation: 1}
spec: {pipelineRef: {name: release}}
status: {startTime: '2026-01-05T09:00:00Z', conditions: [{type: Succeeded, status: 'Unknown'}]}
