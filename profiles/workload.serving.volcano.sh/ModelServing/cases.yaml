apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: workload.serving.volcano.sh/v1alpha1
  kind: ModelServing
  metadata: {name: llm, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template:
      roles:
        - name: prefill
          replicas: 1
          entryTemplate: &two {spec: {containers: [{resources: {limits: {example.org/gpu: 2}}}]}}
          workerReplicas: 1
          workerTemplate: *two
        - name: decode
          replicas: 2
          entryTemplate:
            spec: {containers: [{resources: {limits: {example.org/gpu: 2}}}], serviceAccountName: weights}
          workerReplicas: 0
          workerTemplate: {spec: {containers: [{resources: {requests: {cpu: 1}}}], nodeSelector: {unused: 'yes'}}}
cases:
  - name: a replica needs what all the pods of a group do, and nothing for workers that do not run
    expect: {replicas: 4, requests: {example.org/gpu: '8'}, nodes: {}, dependencies: [v1/ServiceAccount/weights]}
  - name: it is not placed whole
    expect: {components: {refusal: does not offer}}
  - name: a share gets an update that the member accepts, and its part of the partition
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 25%, partition: 2}}}}
    share: 2
    expect:
      revised: {spec: {replicas: 2, rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 1, partition: 1}}}}
  - name: percentages that work for a share stay
    object: {spec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 50%, partition: 50%}}}}
    share: 2
    expect: {revised: {spec: {replicas: 2}}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every group
    object: {metadata: {generation: 1}, status: {observedGeneration: 1, availableReplicas: 3}}
    expect: {healthy: false}
  - name: an update may take one group at a time
    object: {status: {observedGeneration: 2, availableReplicas: 3}}
    expect: {healthy: true}
  - name: but not two
    object: {status: {observedGeneration: 2, availableReplicas: 2}}
    expect: {healthy: false}
  - name: an update by roles may touch every group
    object:
      spec: {rolloutStrategy: {type: RoleRollingUpdate}}
      status: {currentRevision: a, updateRevision: b, conditions: [{type: UpdateInProgress, status: 'True'}]}
    expect: {healthy: true}
  - name: the groups add up, and one member's progress shows
    members:
      ams: {replicas: 2, availableReplicas: 2, conditions: [{type: Progressing, status: 'False'}]}
      fra: {replicas: 2, conditions: [{type: Progressing, status: 'True'}]}
    expect: {status: {replicas: 4, availableReplicas: 2, conditions: [{type: Progressing, status: 'True'}]}}
