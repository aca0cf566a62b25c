# A mesh has injected a container, and the template has since dropped minReadySeconds.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  minReadySeconds: 5
  template:
    spec:
      containers:
        - {name: app, image: example.org/web:1}
        - {name: mesh, image: example.org/mesh:1}
