apiVersion: v1
kind: Namespace
metadata:
  name: dragoman-system
  labels: {pod-security.kubernetes.io/enforce: restricted}
