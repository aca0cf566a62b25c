apiVersion: media.example.org/v1
kind: Renderer
metadata: {name: thumbnails, namespace: media}
spec: {size: 4}
