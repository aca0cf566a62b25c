apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: apps.kruise.io/v1beta1
  kind: UnitedDeployment
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template:
      cloneSetTemplate:
        spec:
          template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: the wrapped template's references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: it is healthy when all are updated and ready
    object: {status: {updatedReplicas: 4, readyReplicas: 4}}
    expect: {healthy: true}
  - name: and not while one is unready
    object: {status: {updatedReplicas: 4, readyReplicas: 3}}
    expect: {healthy: false}
  - name: subsets add up by name
    members:
      ams: {subsetReplicas: {a: 1, b: 2}}
      fra: {subsetReplicas: {a: 1}}
    expect:
      status: {subsetReplicas: {a: 2, b: 2}}
