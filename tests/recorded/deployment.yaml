# Recorded under Kueue's main branch before v0.20 (ff69552e79), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
# The template.
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: server, namespace: shop, generation: 1, labels: {kueue.x-k8s.io/queue-name: team}}
  spec: {replicas: 1, template: {metadata: {labels: {app: server}}, spec: {containers: [{name: app}]}}}
cases:
  - name: what Kueue adds to its pods is not kept, since its webhook adds that again at each update
    observed:
      spec: &admitted
        template:
          metadata:
            labels: {kueue.x-k8s.io/managed: 'true', kueue.x-k8s.io/queue-name: team}
            annotations: {kueue.x-k8s.io/pod-suspending-parent: deployment}
    expect: {retained: {}}
  - name: it is healthy once its pod is admitted and available
    object:
      spec: *admitted
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
    expect: {healthy: true}
