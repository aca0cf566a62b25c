apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    dragoman/retain: spec.template.spec.containers[name=mesh]
spec:
  template:
    spec:
      containers:
        - {name: app, image: example.org/web:2}
