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
  - name: subsets add up by name
    members:
      ams: {subsetReplicas: {a: 1, b: 2}}
      fra: {subsetReplicas: {a: 1}}
    expect:
      status: {subsetReplicas: {a: 2, b: 2}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every pod
    object: {metadata: {generation: 1}, status: {updatedReplicas: 4, readyReplicas: 3, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}}
    expect: {healthy: false}
  - name: it is healthy once they serve
    object: {metadata: {generation: 1}, status: {updatedReplicas: 4, readyReplicas: 4}}
    expect: {healthy: true}
  - name: in an update each subset may lack its own share
    object: {status: {updatedReplicas: 2, readyReplicas: 2, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}}
    expect: {healthy: true}
  - name: but no more
    object: {status: {updatedReplicas: 2, readyReplicas: 1, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}}
    expect: {healthy: false}
  - name: v1alpha1 has the subsets' sizes in a map
    object: {apiVersion: apps.kruise.io/v1alpha1, status: {updatedReplicas: 2, readyReplicas: 2, subsetReplicas: {a: 2, b: 2}}}
    expect: {healthy: true}
  - name: a wrapped CloneSet's own bounds count
    object: {spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}}}, status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}}
    expect: {healthy: false}
  - name: a wrapped Deployment may lack a quarter
    object: {spec: {template: {cloneSetTemplate: null, deploymentTemplate: {spec: {}}}}, status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}}
    expect: {healthy: true}
  - name: which rounds down in each subset
    object: {spec: {template: {cloneSetTemplate: null, deploymentTemplate: {spec: {}}}}, status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 2, b: 2}}}
    expect: {healthy: false}
  - name: a wrapped StatefulSet may lack one pod in each subset
    object: {spec: {template: {cloneSetTemplate: null, statefulSetTemplate: {spec: {}}}}, status: {updatedReplicas: 2, readyReplicas: 2, subsetReplicas: {a: 2, b: 2}}}
    expect: {healthy: true}
  - name: a bound that is no percentage allows nothing
    object: {spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {maxUnavailable: some}}}}}, status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}}
    expect: {healthy: false}
  - name: an update that has created no pod is stuck
    object: {spec: {updateStrategy: {manualUpdate: {}}}, status: {updatedReplicas: 0, readyReplicas: 4}}
    expect: {healthy: false}
  - name: unless partitions hold it back
    object: {spec: {updateStrategy: {manualUpdate: {partitions: {a: 2, b: 2}}}}, status: {updatedReplicas: 0, readyReplicas: 4}}
    expect: {healthy: true}
  - name: or the wrapped update is paused
    object: {spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {rollingUpdate: {paused: true}}}}}}, status: {updatedReplicas: 0, readyReplicas: 4}}
    expect: {healthy: true}
  - name: or it waits for pods to be deleted
    object: {spec: {template: {cloneSetTemplate: null, statefulSetTemplate: {spec: {updateStrategy: {type: OnDelete}}}}}, status: {updatedReplicas: 0, readyReplicas: 4}}
    expect: {healthy: true}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: 1, replicas: 4}}
    expect: {healthy: true}
