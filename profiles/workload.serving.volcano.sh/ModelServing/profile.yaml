apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: workload.serving.volcano.sh, kind: ModelServing, versions: [v1alpha1]}

# This follows model_serving_controller.go, utils.go and validator.go of Kthena's main branch at 3cc05728.
replicas:
  path: spec.replicas
  default: 1
  divisible: true
  group: true
  revise:
    # The webhook rounds a percentage down, and refuses 0.
    spec.rolloutStrategy.rollingUpdateConfiguration.maxUnavailable: >-
      type(value) == string && int(value.replace('%', '')) * share < 100 ? 1 : null
    # Each member holds back its part, and at least one group, so that a canary never replaces all of its groups.
    spec.rolloutStrategy.rollingUpdateConfiguration.partition: >-
      type(value) == int && value > 0 ? math.greatest(1, value * share / replicas) : null
# In a serving group, each replica of a role is one entry pod and its workers.
components:
  - {each: spec.template.roles.*, replicas: {path: item.replicas, default: 1}, podTemplate: item.entryTemplate}
  - each: spec.template.roles.*
    when: has(item.workerTemplate)
    replicas: {expr: "item.?replicas.orValue(1) * item.?workerReplicas.orValue(0)"}
    podTemplate: item.workerTemplate

status:
  count: [replicas, currentReplicas, updatedReplicas, availableReplicas]
  same: [currentRevision, updateRevision, labelSelector]
  badWhenTrue: [Progressing]
# The first generation is a first start, which needs every group. An update by roles works on all groups at once.
healthy: >-
  status.?availableReplicas.orValue(0) >= (metadata.generation == 1 ? replicas :
    availabilityFloor(replicas, spec.?rolloutStrategy.?rollingUpdateConfiguration, {})) ||
  spec.rolloutStrategy.type == 'RoleRollingUpdate' && status.condition('UpdateInProgress') == 'True' &&
    status.currentRevision != status.updateRevision
