apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: serving.knative.dev, kind: Service, versions: [v1]}

# This follows reconciler/{service,route} and apis/serving/v1/*_defaults.go of Knative Serving 1.23.
# Knative's autoscaler decides how many pods run, so there is no count to divide.
podTemplate: spec.template

retain:
  # Knative stamps these itself, and refuses another value.
  - metadata.annotations["serving.knative.dev/creator"]
  - metadata.annotations["serving.knative.dev/lastModifier"]
  # This one is defaulted only at creation.
  - {path: spec.template.spec.enableServiceLinks, unlessSet: default}
  # A template that keeps its name is not defaulted again, and is refused if it differs from the member's.
  - when: &same spec.template.metadata.name != '' && spec.template.metadata.name == observed.spec.template.metadata.name
    unlessSet: default
    path:
      - spec.template.spec.{idleTimeoutSeconds,responseStartTimeoutSeconds,containerConcurrency}
      - spec.template.spec.{containers,initContainers}.*.name
      - spec.template.spec.{containers,initContainers}.*.securityContext.{allowPrivilegeEscalation,runAsNonRoot}
      - spec.template.spec.{containers,initContainers}.*.securityContext.{capabilities,seccompProfile}
      - spec.template.spec.containers.*.resources.{requests,limits}.{cpu,memory,ephemeral-storage}
      - spec.template.spec.containers.*.readinessProbe.tcpSocket
      - spec.template.spec.containers.*.{readinessProbe,livenessProbe,startupProbe}.grpc.service
  # These are also defaulted where the template states a zero.
  - when: *same
    path:
      - spec.template.spec.timeoutSeconds
      - spec.template.spec.containers.*.readinessProbe.{successThreshold,failureThreshold,timeoutSeconds}
      - spec.template.spec.containers.*.volumeMounts.*.readOnly

status:
  same: [url, address, latestCreatedRevisionName, latestReadyRevisionName, traffic]

# A ready revision is not enough, since a first start has one before its ingress is ready. The route must be ready,
# or shifting traffic gradually, or keeping its old traffic until the new revision that it names is ready.
lastGood: >-
  status.conditions.exists(c, c.type == 'RoutesReady' && (c.status == 'True' || c.reason == 'RolloutInProgress' ||
    c.reason == 'RevisionMissing' && size(status.traffic) > 0 &&
      status.latestCreatedRevisionName != status.latestReadyRevisionName))
