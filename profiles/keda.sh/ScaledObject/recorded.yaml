# Recorded under KEDA v2.18.1 (OpenShift's fork, f8a6f321d), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {name: web, namespace: shop, generation: 1}
  spec: {scaleTargetRef: {name: web}, triggers: [{type: cron, authenticationRef: {name: auth}}]}
cases:
  - name: its TriggerAuthentication follows, and its target does not
    expect: {dependencies: [keda.sh/v1alpha1/TriggerAuthentication/auth]}

  - name: it is healthy once it is Ready, before its trigger has been polled
    object:
      status:
        conditions:
          - &ready {type: Ready, status: 'True'}
          - {type: Active, status: Unknown}
          - &noFallback {type: Fallback, status: 'False'}
          - &notPaused {type: Paused, status: 'False'}
    expect: {healthy: true}
  - name: it is healthy while its trigger is active, as it is again after a pause
    object:
      status: &active
        hpaName: keda-hpa-web
        originalReplicaCount: 1
        lastActiveTime: '2026-12-26T11:37:00Z'
        conditions: [*ready, &isActive {type: Active, status: 'True'}, *noFallback, *notPaused]
    expect: {healthy: true}
  - name: a paused count holds it
    object:
      metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '2'}}
      status: &paused
        pausedReplicaCount: 2
        conditions: [*ready, *isActive, *noFallback, &isPaused {type: Paused, status: 'True'}]
    expect: {healthy: true}
  - name: it is healthy while its trigger is idle
    object:
      status: &idle
        <<: *active
        lastActiveTime: '2026-12-26T11:37:41Z'
        conditions: [*ready, &notActive {type: Active, status: 'False'}, *noFallback, *notPaused]
    expect: {healthy: true}
  - name: it is unhealthy when its trigger fails, from the start or after an edit
    object:
      status: &failing
        conditions: [&broken {type: Ready, status: 'False', reason: TriggerError}, *notActive, *noFallback, *notPaused]
    expect: {healthy: false}
  - name: it is unhealthy in a member that lacks its target
    object:
      status:
        conditions:
          - {type: Ready, status: 'False', reason: ScaledObjectCheckFailed}
          - {type: Active, status: Unknown}
          - *noFallback
          - *notPaused
    expect: {healthy: false}

  - name: the template is Active if one member is, and has no paused count
    members: {ams: *active, fra: *idle}
    expect:
      status:
        hpaName: keda-hpa-web
        originalReplicaCount: 2
        pausedReplicaCount: null
        lastActiveTime: '2026-12-26T11:37:41Z'
        conditions: [*ready, *isActive, *noFallback, *notPaused]
  - name: it shows one member's pause and another's failing trigger
    members: {ams: *paused, fra: *failing}
    expect: {status: {pausedReplicaCount: 2, conditions: [*broken, *isActive, *noFallback, *isPaused]}}
