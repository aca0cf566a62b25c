apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: media.example.org/v1
  kind: Renderer
  metadata: {name: thumbnails, namespace: media, generation: 2}
  spec:
    size: 4
    auth: {tokenSecretRef: {name: token}}
    runtime: {pods: {spec: {containers: [{resources: {requests: {cpu: 500m}}}]}}}
cases:
  - name: it is counted, and its token follows
    expect: {replicas: 4, requests: {cpu: 500m}, dependencies: [v1/Secret/token]}
  - name: a share is written
    share: 1
    expect: {revised: {spec: {size: 1}}}
  - name: it is unhealthy while half are not ready
    object: {status: {readyReplicas: 2}}
    expect: {healthy: false}
  - name: it stays healthy while an update takes one pod at a time
    object: {spec: {size: 10}, status: {readyReplicas: 9}}
    expect: {healthy: true}
  - name: the members add up
    members:
      ams: {observedGeneration: 2, size: 3, readyReplicas: 3}
      fra: {observedGeneration: 2, size: 1, readyReplicas: 0}
    expect: {status: {observedGeneration: 2, size: 4, readyReplicas: 3}}
