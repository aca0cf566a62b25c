apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {dragoman/retain-unowned: "true"}
spec:
  template:
    spec:
      containers:
        - {name: app, image: example.org/web:2}
