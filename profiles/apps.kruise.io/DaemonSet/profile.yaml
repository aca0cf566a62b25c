apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: apps.kruise.io, kind: DaemonSet, versions: [v1beta1, v1alpha1]}

# It follows pkg/controller/daemonset/daemonset_update.go and the CRD in Kruise v1.9.0.
podTemplate: spec.template

status:
  count: [currentNumberScheduled, desiredNumberScheduled, updatedNumberScheduled,
          numberReady, numberAvailable, numberUnavailable, numberMisscheduled]
  same: [daemonSetHash, updateRevision]
  required: {currentNumberScheduled: 0, desiredNumberScheduled: 0, updatedNumberScheduled: 0,
             numberReady: 0, numberMisscheduled: 0}
  # Up to Kruise v1.8 the schema requires a hash, even where the members disagree. v1beta1 has no such field.
  expr:
    daemonSetHash: "object.apiVersion.endsWith('/v1alpha1') ? dyn(status.?daemonSetHash.orValue('')) : null"

# A node that joins scales the set up without a new generation, so the floor applies from the start.
# A surge takes no pod away.
healthy: >-
  status.?numberAvailable.orValue(0) >= availabilityFloor(status.desiredNumberScheduled, spec.?updateStrategy,
    {'maxUnavailable': has(spec.?updateStrategy.?rollingUpdate.maxSurge) ? 0 : 1, 'roundUp': true})
