# The copy in a member, where someone has paused it because most of its pods fail.
apiVersion: media.example.org/v1
kind: Renderer
metadata: {name: thumbnails, namespace: media}
spec: {size: 4, paused: true}
status: {size: 4, readyReplicas: 1}
