apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
cases:
  - name: its pods' references follow
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first start is unhealthy without a ready revision
    object:
      status:
        observedGeneration: 2
        latestCreatedRevisionName: one
        conditions: [{type: Ready, status: Unknown}, {type: RoutesReady, status: Unknown, reason: RevisionMissing}]
    expect: {healthy: false}
  - name: a first start is unhealthy until its ingress is ready
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: one
        traffic: [{revisionName: one, percent: 100}]
        conditions: [{type: Ready, status: Unknown}, {type: RoutesReady, status: Unknown, reason: IngressNotConfigured}]
    expect: {healthy: false}
  - name: one that serves is healthy
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: one
        traffic: [{revisionName: one, percent: 100}]
        conditions: [{type: Ready, status: 'True'}, {type: RoutesReady, status: 'True'}]
    expect: {healthy: true}
  - name: it is healthy while a new revision starts
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: two
        traffic: [{revisionName: one, percent: 100}]
        conditions:
          - {type: Ready, status: Unknown}
          - {type: ConfigurationsReady, status: Unknown}
          - {type: RoutesReady, status: 'True'}
    expect: {healthy: true}
  - name: it is healthy while its traffic waits for a revision that it names
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: two
        traffic: [{revisionName: one, percent: 100}]
        conditions: [{type: Ready, status: Unknown}, {type: RoutesReady, status: Unknown, reason: RevisionMissing}]
    expect: {healthy: true}
  - name: it is healthy during a gradual rollout
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: two
        latestCreatedRevisionName: two
        traffic: [{revisionName: one, percent: 60}, {revisionName: two, percent: 40}]
        conditions: [{type: Ready, status: Unknown}, {type: RoutesReady, status: Unknown, reason: RolloutInProgress}]
    expect: {healthy: true}
  - name: it is unhealthy when its only revision stops being ready
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: one
        traffic: [{revisionName: one, percent: 100}]
        conditions: [{type: Ready, status: Unknown}, {type: RoutesReady, status: Unknown, reason: RevisionMissing}]
    expect: {healthy: false}
  - name: a failed revision is unhealthy
    object:
      status:
        observedGeneration: 2
        latestReadyRevisionName: one
        latestCreatedRevisionName: two
        traffic: [{revisionName: one, percent: 100}]
        conditions: [{type: Ready, status: 'False', reason: RevisionFailed}, {type: RoutesReady, status: 'True'}]
    expect: {healthy: false}
  - name: Ready for an older spec does not count
    object: {status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}
    expect: {healthy: false}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: members show what they agree on
    members:
      ams: {url: 'https://ams.example.org', latestReadyRevisionName: one}
      fra: {url: 'https://fra.example.org', latestReadyRevisionName: one}
    expect: {status: {url: null, latestReadyRevisionName: one}}
  - name: a named revision keeps its defaults, so that its traffic can be changed
    object:
      spec: {template: {metadata: {name: one}, spec: {containers: [{image: app, volumeMounts: [{name: key}]}]}}}
    observed: &defaulted
      spec:
        template:
          spec:
            timeoutSeconds: 300
            containerConcurrency: 0
            enableServiceLinks: false
            containers:
              - name: user-container
                image: app
                readinessProbe: {successThreshold: 1, tcpSocket: {port: 0}}
                resources: {requests: {cpu: 400m}}
                securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                volumeMounts: [{name: key, readOnly: true}]
    expect: {retained: *defaulted}
  - name: and those that replaced a stated zero
    object: {spec: {template: {metadata: {name: one}, spec: {timeoutSeconds: 0}}}}
    observed: {spec: {template: {spec: {timeoutSeconds: 300}}}}
    expect: {retained: {spec: {template: {spec: {timeoutSeconds: 300}}}}}
  - name: a revision with a new name is defaulted afresh
    object: {spec: {template: {metadata: {name: two}}}}
    observed: {spec: {template: {metadata: {name: one}, spec: {containers: [{name: user-container}]}}}}
    expect: {retained: {}}
  - name: an unnamed revision keeps only what is defaulted at creation
    observed: {spec: {template: {spec: {enableServiceLinks: false, containers: [{name: user-container}]}}}}
    expect: {retained: {spec: {template: {spec: {enableServiceLinks: false}}}}}
  - name: a member keeps its creator against one that was exported from another cluster
    object: {metadata: {annotations: {serving.knative.dev/creator: ada, serving.knative.dev/lastModifier: ada}}}
    observed: &stamped
      metadata: {annotations: {serving.knative.dev/creator: karmada, serving.knative.dev/lastModifier: karmada}}
    expect: {retained: *stamped}
