# A Renderer that works, and its pods, as `kubectl get renderers,pods -o yaml` shows them in a member, cut short.
apiVersion: v1
kind: List
items:
  - apiVersion: media.example.org/v1
    kind: Renderer
    metadata: {name: thumbnails, namespace: media, generation: 1}
    spec:
      size: 2
      auth: {tokenSecretRef: {name: token}}
      runtime:
        pods:
          spec: &pod
            containers: [{name: render, image: example.org/render, resources: {requests: {cpu: 500m}}}]
    status: {observedGeneration: 1, size: 2, readyReplicas: 2}
  - apiVersion: v1
    kind: Pod
    metadata: {name: thumbnails-0, namespace: media, ownerReferences: [{kind: Renderer, name: thumbnails}]}
    spec: *pod
  - apiVersion: v1
    kind: Pod
    metadata: {name: thumbnails-1, namespace: media, ownerReferences: [{kind: Renderer, name: thumbnails}]}
    spec: *pod
