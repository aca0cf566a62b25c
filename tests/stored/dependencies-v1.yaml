# A template in the middle of an update, with the record of what its earlier spec named.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, namespace: shop, generation: 2}
spec:
  template: {spec: {containers: [{name: app, envFrom: [{configMapRef: {name: web-2}}]}]}}
status:
  conditions:
    - type: dragoman/Dependencies
      status: 'True'
      reason: Recorded
      message: '{"v":1,"generation":2,"rolledOut":false,"named":["v1/ConfigMap/web-2"],"earlier":["v1/ConfigMap/web-1"]}'
