# A mesh has injected a container. Karmada wrote minReadySeconds, which the template has since dropped.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  managedFields:
    - manager: karmada-controller-manager
      apiVersion: apps/v1
      fieldsV1:
        f:spec:
          f:minReadySeconds: {}
          f:template:
            f:spec:
              f:containers:
                k:{"name":"app"}: {.: {}, f:image: {}, f:name: {}}
spec:
  minReadySeconds: 5
  template:
    spec:
      containers:
        - {name: app, image: example.org/web:1}
        - {name: mesh, image: example.org/mesh:1}
