apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    replicas: 4
    template: {spec: {containers: [{resources: {requests: {cpu: 250m}}}], serviceAccountName: robot}}
    strategy:
      canary:
        stableService: stable
        steps: [{analysis: {templates: [{templateName: errors}, {templateName: global, clusterScope: true}]}}]
cases:
  - name: a workloadRef without a kind names nothing
    object: {spec: {template: null, strategy: null, workloadRef: {name: web}}}
    expect: {dependencies: []}
  - name: it is counted and divided
    share: 1
    expect: {replicas: 4, requests: {cpu: 250m}, revised: {spec: {replicas: 1}}}
  - name: Services and namespaced analysis templates follow
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Service/stable, argoproj.io/v1alpha1/AnalysisTemplate/errors]
  - name: the worst phase wins, with its message
    members:
      ams: {observedGeneration: '2', phase: Healthy}
      fra: {observedGeneration: '2', phase: Degraded, message: aborted}
    expect:
      status: {observedGeneration: '2', phase: Degraded, message: aborted}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: one with no pod yet is unhealthy
    object: {status: {phase: Progressing}}
    expect: {healthy: false}
  - name: a first start needs every pod
    object:
      status:
        phase: Progressing
        availableReplicas: 3
        conditions: [{type: Available, status: 'False'}, {type: Completed, status: 'True'}]
    expect: {healthy: false}
  - name: it is healthy once they serve
    object: {status: {observedGeneration: '2', phase: Healthy, availableReplicas: 4}}
    expect: {healthy: true}
  - name: a status of an older spec is unhealthy
    object: {status: {observedGeneration: '1', phase: Healthy}}
    expect: {healthy: false}
  - name: a canary may lack a quarter of its pods
    object:
      status:
        phase: Progressing
        availableReplicas: 3
        conditions:
          - {type: Available, status: 'False'}
          - {type: Completed, status: 'False'}
          - {type: Healthy, status: 'False'}
    expect: {healthy: true}
  - name: but no more
    object:
      status:
        phase: Progressing
        availableReplicas: 2
        conditions:
          - {type: Available, status: 'False'}
          - {type: Completed, status: 'False'}
          - {type: Healthy, status: 'False'}
    expect: {healthy: false}
  - name: a scale-up has the same floor
    object:
      spec: {replicas: 5}
      status:
        phase: Progressing
        availableReplicas: 4
        conditions:
          - {type: Available, status: 'False'}
          - {type: Completed, status: 'True'}
          - {type: Healthy, status: 'False'}
    expect: {healthy: true}
  - name: the quarter rounds down
    object: {spec: {replicas: 2}, status: {phase: Progressing, availableReplicas: 1}}
    expect: {healthy: false}
  - name: its own maxUnavailable sets the floor
    object: {spec: {strategy: {canary: {maxUnavailable: 2}}}, status: {phase: Progressing, availableReplicas: 2}}
    expect: {healthy: true}
  - name: without a surge it may lack at least one pod
    object:
      spec: {strategy: {canary: {maxSurge: 0, maxUnavailable: 10%}}}
      status: {phase: Progressing, availableReplicas: 3}
    expect: {healthy: true}
  - name: a string without a sign is a percentage
    object: {spec: {strategy: {canary: {maxUnavailable: '50'}}}, status: {phase: Progressing, availableReplicas: 2}}
    expect: {healthy: true}
  - name: a bound that the controller cannot read allows nothing
    object: {spec: {strategy: {canary: {maxUnavailable: some}}}, status: {phase: Progressing, availableReplicas: 3}}
    expect: {healthy: false}
  - name: some pod must serve, whatever the bounds
    object: {spec: {strategy: {canary: {maxUnavailable: 100%}}}, status: {phase: Progressing, availableReplicas: 0}}
    expect: {healthy: false}
  - name: a blue-green update has a floor too
    object:
      spec: {strategy: {canary: null, blueGreen: {activeService: live}}}
      status: {phase: Paused, availableReplicas: 3}
    expect: {healthy: true}
  - name: which it may raise
    object:
      spec: {strategy: {canary: null, blueGreen: {activeService: live, maxUnavailable: 0}}}
      status: {phase: Paused, availableReplicas: 3}
    expect: {healthy: false}
  - name: a paused canary that serves is healthy
    object: {spec: {paused: true}, status: {observedGeneration: '2', phase: Paused, availableReplicas: 4}}
    expect: {healthy: true}
  - name: one that does not is not
    object: {spec: {paused: true}, status: {phase: Paused}}
    expect: {healthy: false}
  - name: an aborted update is healthy while the stable release serves
    object: {status: {phase: Degraded, abort: true, availableReplicas: 4}}
    expect: {healthy: true}
  - name: and not below its floor
    object: {status: {phase: Degraded, abort: true, availableReplicas: 2}}
    expect: {healthy: false}
  - name: any other degraded one is unhealthy
    object: {status: {phase: Degraded, availableReplicas: 4}}
    expect: {healthy: false}
  - name: at zero it is held, without a status
    object: {spec: {replicas: 0}}
    expect: {healthy: true}
  - name: and with a stale one
    object: {spec: {replicas: 0}, status: {observedGeneration: '1', phase: Degraded}}
    expect: {healthy: true}
  - name: the Ingresses and Mappings from which it derives a canary follow
    object:
      spec:
        strategy:
          canary:
            steps: null
            trafficRouting: {nginx: {stableIngress: www, stableIngresses: [api]}, ambassador: {mappings: [edge]}}
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Service/stable, getambassador.io/v2/Mapping/edge,
        networking.k8s.io/v1/Ingress/www, networking.k8s.io/v1/Ingress/api]
  - name: routes that the controller rewrites do not
    object:
      spec:
        strategy: {canary: {steps: null, trafficRouting: {alb: {ingress: www}, istio: {virtualService: {name: mesh}}}}}
    expect: {dependencies: [v1/ServiceAccount/robot, v1/Service/stable]}
  - name: a pause that was made in the member stays
    observed: {spec: {paused: true}}
    expect: {retained: {spec: {paused: true}}}
  - name: it is Progressing before any member reports
    members: {ams: null}
    expect: {status: {phase: Progressing, observedGeneration: '0'}}
  - name: and while one is silent
    members: {ams: &done {observedGeneration: '2', phase: Healthy, availableReplicas: 2}, fra: null}
    expect: {status: {phase: Progressing, observedGeneration: '0', availableReplicas: 2}}
  - name: a member that is behind leaves the generation unobserved
    members: {ams: *done, fra: {observedGeneration: '1', phase: Healthy}}
    expect: {status: {observedGeneration: '0'}}
  - name: it is Healthy when every member is
    members: {ams: *done, fra: *done}
    expect: {status: {phase: Healthy, observedGeneration: '2', availableReplicas: 4, abort: null}}
  - name: the slowest member gives the step, and its pause shows
    members:
      ams: {phase: Healthy, currentStepIndex: 3}
      fra:
        phase: Paused
        currentStepIndex: 1
        pauseConditions: &pauses [{reason: CanaryPauseStep, startTime: '2026-03-01T10:00:00Z'}]
    expect: {status: {phase: Paused, currentStepIndex: 1, pauseConditions: *pauses}}
  - name: one member's abort shows, even beside a silent one
    members: {ams: *done, fra: {phase: Degraded, abort: true}, lon: null}
    expect: {status: {phase: Degraded, abort: true}}
  - name: a restart has happened only when it has in every member
    members: {ams: {phase: Healthy, restartedAt: '2026-03-01T10:00:00Z'}, fra: {phase: Progressing}}
    expect: {status: {restartedAt: null}}
