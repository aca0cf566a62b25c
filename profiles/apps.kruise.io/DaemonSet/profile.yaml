apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: DaemonSet, versions: [v1beta1, v1alpha1]}

podTemplate: spec.template

status:
  count: [currentNumberScheduled, desiredNumberScheduled, updatedNumberScheduled,
          numberReady, numberAvailable, numberUnavailable, numberMisscheduled]
  same: [daemonSetHash, updateRevision]
  required: {currentNumberScheduled: 0, desiredNumberScheduled: 0, updatedNumberScheduled: 0,
             numberReady: 0, numberMisscheduled: 0}

# Health follows pkg/controller/daemonset/daemonset_update.go in Kruise v1.9.0. A node that joins scales the set up
# without a new generation, so the floor applies from the start. A percentage rounds up, and a surge takes no pod away.
healthy: >-
  status.?numberAvailable.orValue(0) >= status.desiredNumberScheduled ||
  status.numberAvailable > 0 && spec.?updateStrategy.?type.orValue('') != 'OnDelete' &&
  [spec.?updateStrategy.?rollingUpdate.?maxUnavailable.orValue(
    spec.?updateStrategy.?rollingUpdate.?maxSurge.hasValue() ? 0 : 1)].all(bound,
    (type(bound) == int ? bound >= 0 : bound.matches('^[0-9]+%$')) &&
    status.numberAvailable >= status.desiredNumberScheduled - scaled(bound, status.desiredNumberScheduled))
