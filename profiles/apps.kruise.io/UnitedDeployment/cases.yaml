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
          template: {spec: {containers: [{name: app, resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: the wrapped template's references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a count it has the sum of its subsets
    object: {spec: {replicas: null, topology: {subsets: [{name: a, replicas: 2}, {name: b, replicas: 5}]}}}
    share: 7
    expect: {replicas: 7, revised: {spec: {replicas: 7}}}
  - name: what any subset's patch refers to follows, and so does what it replaces
    object:
      spec:
        topology:
          subsets:
            - name: a
              patch: {spec: {serviceAccountName: edge, volumes: [{name: keys, secret: {secretName: edge-keys}}]}}
            - {name: b, patch: {spec: {initContainers: [{name: setup, envFrom: [{configMapRef: {name: west}}]}]}}}
            - {name: c, patch: {metadata: {labels: {pool: spot}}}}
    expect:
      dependencies: [v1/ConfigMap/west, v1/Secret/edge-keys, v1/ServiceAccount/edge, v1/ServiceAccount/robot]
  - name: a patch may hold half a reference, or a directive
    object:
      spec:
        topology:
          subsets:
            - name: a
              patch:
                spec:
                  containers: [{name: app, env: [{name: MODE, valueFrom: {configMapKeyRef: {key: east}}}]}]
                  volumes: [{name: cache, $patch: delete}]
    expect: {requests: {cpu: 250m}, dependencies: [v1/ServiceAccount/robot]}
  - name: the subset with the largest pods sets the requests
    object:
      spec:
        topology:
          subsets:
            - {name: a, patch: {spec: {containers: [{name: app, resources: {requests: {cpu: 2}}}]}}}
            - {name: b, patch: {spec: {containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}}
    expect: {requests: {cpu: '2'}}
  - name: a smaller subset does not lower them
    object:
      spec:
        topology:
          subsets:
            - {name: a, patch: {spec: {containers: [{name: app, resources: {requests: {cpu: 100m}}}]}}}
            - {name: b}
    expect: {requests: {cpu: 250m}}
  - name: a patched limit leaves the request alone, and an added container counts
    object:
      spec:
        topology:
          subsets:
            - name: a
              patch:
                spec:
                  containers:
                    - {name: app, resources: {limits: {cpu: '4'}}}
                    - {name: proxy, resources: {requests: {cpu: 50m}}}
    expect: {requests: {cpu: 300m}}
  - name: nodes that a subset tolerates have room for it
    object: {spec: {topology: {subsets: [{name: a}, {name: b, tolerations: [{key: spot, operator: Exists}]}]}}}
    expect:
      nodes: {tolerations: [{key: spot, operator: Exists}]}
  - name: the required fields are there before any member reports
    members: {ams: null}
    expect:
      status: {replicas: 0, updatedReplicas: 0, currentRevision: '', subsetStatuses: null, updateStatus: null}
  - name: the subsets' statuses add up, and one that cannot be scheduled in a member shows
    members:
      ams:
        subsetStatuses:
          - {name: a, replicas: 1, readyReplicas: 1, conditions: [{type: Schedulable, status: 'True'}]}
          - {name: b, replicas: 1, partition: 1}
      fra:
        subsetStatuses:
          - {name: b, replicas: 1, partition: 1}
          - {name: a, replicas: 2, reservedPods: 2, conditions: [{type: Schedulable, status: 'False'}]}
    expect:
      status:
        subsetStatuses:
          - name: a
            replicas: 3
            readyReplicas: 1
            reservedPods: 2
            conditions: [{type: Schedulable, status: 'False'}]
          - {name: b, replicas: 2, partition: 2}
  - name: v1alpha1 has its update in a field of its own
    object: {apiVersion: apps.kruise.io/v1alpha1}
    members:
      ams: &updating {currentRevision: old, updateStatus: {updatedRevision: new, currentPartitions: {a: 1}}}
      fra: *updating
    expect:
      status: {updatedRevision: null, updateStatus: {updatedRevision: new, currentPartitions: {a: 2}}}
  - name: one member's failed subset shows
    members:
      ams: {replicas: 2, conditions: []}
      fra: {replicas: 0, conditions: [{type: SubsetFailure, status: 'True'}]}
    expect:
      status: {conditions: [{type: SubsetFailure, status: 'True'}]}
  - name: subsets add up by name
    members:
      ams: {subsetReplicas: {a: 1, b: 2}}
      fra: {subsetReplicas: {a: 1}}
    expect:
      status: {subsetReplicas: {a: 2, b: 2}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start needs every pod
    object:
      metadata: {generation: 1}
      status: {updatedReplicas: 4, readyReplicas: 3, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}
    expect: {healthy: false}
  - name: it is healthy once they serve
    object: {metadata: {generation: 1}, status: {updatedReplicas: 4, readyReplicas: 4}}
    expect: {healthy: true}
  - name: in an update each subset may lack its own share
    object:
      status: {updatedReplicas: 2, readyReplicas: 2, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}
    expect: {healthy: true}
  - name: but no more
    object:
      status: {updatedReplicas: 2, readyReplicas: 1, subsetStatuses: [{name: a, replicas: 2}, {name: b, replicas: 2}]}
    expect: {healthy: false}
  - name: v1alpha1 has the subsets' sizes in a map
    object:
      apiVersion: apps.kruise.io/v1alpha1
      status: {updatedReplicas: 2, readyReplicas: 2, subsetReplicas: {a: 2, b: 2}}
    expect: {healthy: true}
  - name: a wrapped CloneSet's own bounds count
    object:
      spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}}}
      status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}
    expect: {healthy: false}
  - name: a wrapped Deployment may lack a quarter
    object:
      spec: {template: {cloneSetTemplate: null, deploymentTemplate: {spec: {}}}}
      status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}
    expect: {healthy: true}
  - name: which rounds down in each subset
    object:
      spec: {template: {cloneSetTemplate: null, deploymentTemplate: {spec: {}}}}
      status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 2, b: 2}}
    expect: {healthy: false}
  - name: a wrapped StatefulSet may lack one pod in each subset
    object:
      spec: {template: {cloneSetTemplate: null, statefulSetTemplate: {spec: {}}}}
      status: {updatedReplicas: 2, readyReplicas: 2, subsetReplicas: {a: 2, b: 2}}
    expect: {healthy: true}
  - name: a bound that is no percentage allows nothing
    object:
      spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {maxUnavailable: some}}}}}
      status: {updatedReplicas: 2, readyReplicas: 3, subsetReplicas: {a: 4}}
    expect: {healthy: false}
  - name: an update that has created no pod is stuck
    object: {spec: {updateStrategy: {manualUpdate: {}}}, status: {updatedReplicas: 0, readyReplicas: 4}}
    expect: {healthy: false}
  - name: unless partitions hold it back
    object:
      spec: {updateStrategy: {manualUpdate: {partitions: {a: 2, b: 2}}}}
      status: {updatedReplicas: 0, readyReplicas: 4}
    expect: {healthy: true}
  - name: or the wrapped update is paused
    object:
      spec: {template: {cloneSetTemplate: {spec: {updateStrategy: {rollingUpdate: {paused: true}}}}}}
      status: {updatedReplicas: 0, readyReplicas: 4}
    expect: {healthy: true}
  - name: or it waits for pods to be deleted
    object:
      spec: {template: {cloneSetTemplate: null, statefulSetTemplate: {spec: {updateStrategy: {type: OnDelete}}}}}
      status: {updatedReplicas: 0, readyReplicas: 4}
    expect: {healthy: true}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: 1, replicas: 4}}
    expect: {healthy: true}
  - name: it is held too when it has no count and every subset is at zero
    object: {spec: {replicas: null, topology: {subsets: [{name: a, replicas: 0}]}}}
    expect: {healthy: true}
  - name: without a count a first start needs the pods of every subset
    object:
      metadata: {generation: 1}
      spec: {replicas: null, topology: {subsets: [{name: a, replicas: 2}, {name: b, replicas: 2}]}}
      status: {updatedReplicas: 4, readyReplicas: 1}
    expect: {healthy: false}
