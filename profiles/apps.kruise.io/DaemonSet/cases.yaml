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
  - name: counts add up
    members:
      ams: {numberReady: 3}
      fra: {numberReady: 2}
    expect:
      status: {numberReady: 5, numberMisscheduled: 0}
  - name: v1alpha1 shows the hash on which the members agree
    object: &v1alpha1 {apiVersion: apps.kruise.io/v1alpha1}
    members: {ams: {daemonSetHash: a}, fra: {daemonSetHash: a}}
    expect:
      status: {daemonSetHash: a}
  - name: the required hash is empty while they disagree
    object: *v1alpha1
    members: {ams: {daemonSetHash: a}, fra: {daemonSetHash: b}}
    expect:
      status: {daemonSetHash: ''}
  - name: and before any reports
    object: *v1alpha1
    members: {ams: null}
    expect:
      status: {daemonSetHash: '', desiredNumberScheduled: 0, observedGeneration: null}
  - name: v1beta1 has a revision and no hash
    members: {ams: {updateRevision: a}, fra: {updateRevision: a}}
    expect:
      status: {updateRevision: a, daemonSetHash: null}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start is unhealthy before its pods serve
    object: {status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3}}
    expect: {healthy: false}
  - name: it is healthy once they do
    object: {status: {desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 3}}
    expect: {healthy: true}
  - name: with no node to run on it is healthy
    object: {status: {observedGeneration: 2, desiredNumberScheduled: 0}}
    expect: {healthy: true}
  - name: an update may lack one pod
    object: {status: {desiredNumberScheduled: 5, updatedNumberScheduled: 1, numberAvailable: 4}}
    expect: {healthy: true}
  - name: but not two
    object: {status: {desiredNumberScheduled: 5, updatedNumberScheduled: 2, numberAvailable: 3}}
    expect: {healthy: false}
  - name: a percentage rounds up
    object:
      spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 25%}}}
      status: {desiredNumberScheduled: 5, numberAvailable: 3}
    expect: {healthy: true}
  - name: a surging update needs every pod
    object:
      spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}
      status: {desiredNumberScheduled: 5, numberAvailable: 4}
    expect: {healthy: false}
  - name: a bound that is no percentage allows nothing
    object:
      spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: '0'}}}
      status: {desiredNumberScheduled: 5, numberAvailable: 4}
    expect: {healthy: false}
  - name: a single pod must serve
    object: {status: {desiredNumberScheduled: 1, numberAvailable: 0}}
    expect: {healthy: false}
  - name: pods within the partition may stay old
    object:
      spec: {updateStrategy: {rollingUpdate: {partition: 2}}}
      status: {desiredNumberScheduled: 3, updatedNumberScheduled: 1, numberAvailable: 3}
    expect: {healthy: true}
  - name: a paused update is healthy while its pods serve
    object:
      spec: {updateStrategy: {rollingUpdate: {paused: true}}}
      status: {desiredNumberScheduled: 3, updatedNumberScheduled: 1, numberAvailable: 3}
    expect: {healthy: true}
  - name: under OnDelete every pod must serve
    object: {spec: {updateStrategy: {type: OnDelete}}, status: {desiredNumberScheduled: 3, numberAvailable: 2}}
    expect: {healthy: false}
