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

healthy:
  # Under OnDelete, and within the partition, pods are meant to stay old.
  - >-
    spec.?updateStrategy.?type.orValue('') == 'OnDelete' ||
    status.updatedNumberScheduled >= status.desiredNumberScheduled -
      scaled(spec.?updateStrategy.?rollingUpdate.?partition.orValue(0), status.desiredNumberScheduled)
  - status.?numberAvailable.orValue(0) >= status.desiredNumberScheduled
