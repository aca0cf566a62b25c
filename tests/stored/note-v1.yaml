# A member's copy, with the note that says who suspended it. Its template has changed since.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: podinfo
  generation: 4
  annotations:
    resourcetemplate.karmada.io/generation: "1"
    dragoman/note: '{"v":1,"member":["/spec/suspend"],"undo":["/spec/suspend"]}'
spec: {interval: 5m, suspend: true}
---
# This one was suspended by an override that has since been deleted.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: redis
  generation: 4
  annotations:
    resourcetemplate.karmada.io/generation: "2"
    dragoman/note: '{"v":1,"template":["/spec/suspend"]}'
spec: {interval: 5m, suspend: true}
