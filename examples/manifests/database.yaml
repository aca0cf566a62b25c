apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
  template:
    metadata: {labels: {app: db}}
    spec:
      nodeSelector: {disk: ssd}
      containers:
        - name: db
          image: example.org/db:1
          resources: {requests: {cpu: 500m, memory: 1Gi}}
          envFrom: [{secretRef: {name: db-password}}]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: backups, mountPath: /backups}
      volumes:
        # The claim template replaces this volume, so its claim is no dependency.
        - {name: data, persistentVolumeClaim: {claimName: placeholder}}
        - {name: backups, persistentVolumeClaim: {claimName: backups}}
