apiVersion: v1
kind: Service
metadata: {name: dragoman}
spec:
  ipFamilyPolicy: PreferDualStack
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
