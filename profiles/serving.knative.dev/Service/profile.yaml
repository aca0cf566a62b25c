apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: serving.knative.dev, kind: Service, versions: [v1]}

# Knative's autoscaler decides how many pods run, so there is no count to divide.
podTemplate: spec.template

status:
  same: [url, address, latestCreatedRevisionName, latestReadyRevisionName, traffic]

# Health follows pkg/reconciler/service/service.go and pkg/reconciler/route/route.go of Knative Serving v1.23.0.
# A ready revision is not enough, since a first start has one before its ingress is ready. The route must be ready,
# or shifting traffic gradually, or keeping its old traffic until the new revision that it names is ready.
lastGood: >-
  status.conditions.exists(c, c.type == 'RoutesReady' && (c.status == 'True' || c.reason == 'RolloutInProgress' ||
    c.reason == 'RevisionMissing' && size(status.traffic) > 0 &&
      status.latestCreatedRevisionName != status.latestReadyRevisionName))
