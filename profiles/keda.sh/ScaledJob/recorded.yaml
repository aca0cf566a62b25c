# Recorded under KEDA v2.18.1 (OpenShift's fork, f8a6f321d), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledJob
  metadata: {name: work, namespace: shop, generation: 3}
  spec: {jobTargetRef: {template: {spec: {containers: [{name: app}]}}}, triggers: [{type: cron}]}
cases:
  - name: it is healthy when it is Ready, though Fallback stays Unknown
    object:
      status: &active
        triggersTypes: cron
        conditions:
          - &ready {type: Ready, status: 'True'}
          - &isActive {type: Active, status: 'True'}
          - &fallback {type: Fallback, status: Unknown}
          - {type: Paused, status: 'False'}
    expect: {healthy: true}
  - name: the paused annotation holds it
    object:
      metadata: {annotations: {autoscaling.keda.sh/paused: 'true'}}
      status: &paused {triggersTypes: cron, conditions: [*ready, *isActive, *fallback, {type: Paused, status: 'True'}]}
    expect: {healthy: true}
  - name: the template is Paused if one member is
    members: {ams: *active, fra: *paused}
    expect: {status: *paused}
