apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: DaemonSet
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: its pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: pods within the partition may stay old
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}, status: {desiredNumberScheduled: 3, updatedNumberScheduled: 1, numberAvailable: 3}}
    expect: {healthy: true}
  - name: every pod must be available
    object: {status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 2}}
    expect: {healthy: false}
  - name: counts add up
    members:
      ams: {numberReady: 3}
      fra: {numberReady: 2}
    expect:
      status: {numberReady: 5, numberMisscheduled: 0}
