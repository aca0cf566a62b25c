apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: argoproj.io, kind: Rollout, versions: [v1alpha1]}

# This follows rollout/controller.go and rollout/sync.go in Argo Rollouts v1.9.1.
replicas: {path: spec.replicas, default: 1, divisible: true}
podTemplate: spec.template

references:
  # The schema does not require a kind, and without one the controller looks nothing up.
  - path: spec.workloadRef.name
    when: item.kind != ''
    kind: {path: item.kind}
    apiVersion: {path: item.apiVersion, default: apps/v1}
  # The controller edits these Services' selectors. Retain of a Service keeps that edit.
  - kind: Service
    path:
      - spec.strategy.canary.{stableService,canaryService,pingPong.pingService,pingPong.pongService}
      - spec.strategy.blueGreen.{activeService,previewService}
  - kind: AnalysisTemplate
    apiVersion: argoproj.io/v1alpha1
    path:
      - spec.strategy.canary.{analysis,steps.*.analysis}.templates.*.templateName
      - spec.strategy.canary.steps.*.experiment.analyses.*.templateName
      - spec.strategy.blueGreen.{prePromotionAnalysis,postPromotionAnalysis}.templates.*.templateName
    when: "!item.?clusterScope.orValue(false)"
  # It only reads these routes. It rewrites those of ALB, Istio and the other routers, so they do not follow.
  - kind: Ingress
    apiVersion: networking.k8s.io/v1
    path: spec.strategy.canary.trafficRouting.nginx.{stableIngress,stableIngresses.*}
  - {kind: Mapping, apiVersion: getambassador.io/v2, path: spec.strategy.canary.trafficRouting.ambassador.mappings.*}
# The stable release serves beside a canary, and alone after an abort.
rolledOut: status.stableRS == status.currentPodHash && status.?updatedReplicas.orValue(0) == status.?replicas.orValue(0)

# `kubectl argo rollouts` pauses and restarts it in the member.
retain: [{path: [spec.paused, spec.restartAt], unlessSet: decision}]

status:
  count: [replicas, updatedReplicas, readyReplicas, availableReplicas, HPAReplicas]
  worst: {phase: [Degraded, Progressing, Paused, Healthy], abort: [true, false]}
  silent: {phase: Progressing}
  follow: {message: phase}
  same: [selector, currentPodHash, stableRS, canary.weights, "blueGreen.{activeSelector,previewSelector}"]
  min: currentStepIndex
  union: pauseConditions
  completed: restartedAt
  observedGeneration: string
  # `kubectl argo rollouts status` takes a missing generation for an observed one.
  required: {observedGeneration: '0'}

healthy:
  # An abort leaves the stable release serving. Another cluster would start the rejected one, and skip its steps.
  - status.phase in ['Healthy', 'Progressing', 'Paused'] || status.abort
  # Available needs every pod, and so does a first start: its release is Completed at once, and it has no Healthy
  # condition until it has served in full. Later the floor is enough.
  - >-
    status.phase == 'Healthy' || status.condition('Available') == 'True' ||
    (status.condition('Completed') != 'True' || status.condition('Healthy') != '') &&
    status.availableReplicas >= availabilityFloor(
      replicas, spec.?strategy.?canary.or(spec.?strategy.?blueGreen), {'maxSurge': '25%', 'maxUnavailable': '25%'})
