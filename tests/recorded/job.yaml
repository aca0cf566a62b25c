# Recorded under Kueue's main branch before v0.20 (ff69552e79), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# What Karmada sends to a member: the template with that member's share, and without its selector.
object:
  apiVersion: batch/v1
  kind: Job
  metadata:
    name: batch
    namespace: shop
    generation: 1
    labels: {kueue.x-k8s.io/queue-name: team}
    annotations: {resourcetemplate.karmada.io/generation: '1'}
  spec:
    parallelism: 2
    completions: 2
    suspend: false
    template: {metadata: {labels: {app: batch}}, spec: {containers: [{name: app}], restartPolicy: Never}}
cases:
  - name: it stays suspended while it waits for quota, and keeps the selector that the member gave it
    observed:
      spec: &queued
        suspend: true
        selector: {matchLabels: &own {batch.kubernetes.io/controller-uid: 029a7e6d}}
        template: {metadata: {labels: *own}}
      status: &suspended {ready: 0, conditions: [{type: Suspended, status: 'True'}]}
    expect: {retained: {spec: *queued}}
  - name: once admitted, it takes a new label and keeps what Kueue assigned
    object: {metadata: {labels: {team: b}}}
    observed:
      metadata: {generation: 2, labels: {team: a}}
      spec: &admitted
        selector: {matchLabels: *own}
        template:
          metadata:
            labels: {<<: *own, kueue.x-k8s.io/local-queue-name: team, kueue.x-k8s.io/podset: main}
            annotations: {kueue.x-k8s.io/workload: job-batch-75872}
          spec: {nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]}
      status: &running
        active: 2
        ready: 2
        startTime: '2026-12-26T11:04:54Z'
        conditions: [&resumed {type: Suspended, status: 'False'}]
    expect: {retained: {spec: *admitted}}
  - name: it stays suspended after an eviction
    observed: {metadata: {generation: 6}, spec: *queued, status: *suspended}
    expect: {retained: {spec: *queued}}
  - name: one that was admitted in part keeps the size that there was quota for
    object:
      metadata: &partial {annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}}
      spec: {parallelism: 8, completions: 8}
    observed: {spec: {<<: *admitted, parallelism: 2}, status: *running}
    expect: {retained: {spec: {<<: *admitted, parallelism: 2}}}
  - name: it does so even if the template now asks for fewer, since Kueue would refuse the change
    object: {metadata: *partial, spec: {parallelism: 4, completions: 8}}
    observed: {spec: {<<: *admitted, parallelism: 5}, status: {active: 5, ready: 5}}
    expect: {retained: {spec: {<<: *admitted, parallelism: 5}}}

  - name: it is healthy once it is admitted and runs
    object: {spec: *admitted, status: *running}
    expect: {healthy: true}
  - name: so is one that was admitted in part
    object: {metadata: *partial, spec: {<<: *admitted, completions: 8}, status: *running}
    expect: {healthy: true}
  - name: it is healthy when it has completed
    object:
      spec: {<<: *admitted, parallelism: 1}
      status: &complete
        ready: 0
        succeeded: 2
        startTime: '2026-12-26T11:06:54Z'
        completionTime: '2026-12-26T11:07:00Z'
        conditions: [*resumed, {type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]
    expect: {healthy: true}

  - name: the template counts the pods of the member that has quota
    members: {ams: *running, fra: *suspended}
    expect: {status: {active: 2, ready: 2, completionTime: null}}
  - name: it completes when every member has
    members: {ams: *complete, fra: *complete}
    expect: {status: {succeeded: 4, completionTime: '2026-12-26T11:07:00Z'}}
